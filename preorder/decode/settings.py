"""Settings of the search."""

from typing import Annotated

from pydantic import Field

from preorder.core.settings import Settings

# Coverage beyond the first gap is one 64-bit word.
MAX_DISTORTION_LIMIT = 60
MAX_STACK_SIZE = 100_000
MAX_NBEST = 10_000

FEATURE_NAME = "[a-z][a-z0-9_-]*"  # of a further language model, which becomes a folder's name
BUILT_IN_FEATURES = """translation reordering distortion language_model tuples target_tags
    source_tags copied guessed path detours near_match joint learnt_language_model""".split()
PENALTIES = ("word_penalty", "phrase_penalty")  # the stateless features that Moses has too

GRAPHS_ARE_MONOTONE = "a system with a graph of orders is decoded at distortion limit 0 only"

DistortionLimit = Annotated[int, Field(ge=0, le=MAX_DISTORTION_LIMIT)]
StackSize = Annotated[int, Field(ge=1, le=MAX_STACK_SIZE)]


class SearchSettings(Settings):
    distortion_limit: DistortionLimit = 3
    """The longest jump between source phrases, in words. 0 is monotone."""
    stack_size: StackSize = 50
    """Hypotheses kept for each number of translated words."""
    table_limit: int = Field(20, ge=0)
    """Translations tried for each source phrase. 0 tries them all."""
