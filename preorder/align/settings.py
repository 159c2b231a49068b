"""Settings of word alignment."""

from os.path import expanduser
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from preorder.core.settings import Settings

Heuristic = Literal["intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"]

MAX_TOKENS = 250  # in a sentence; positions are stored in a byte


class AlignerSettings(Settings):
    program: Literal["builtin", "fast_align", "eflomal"] = "builtin"
    """What aligns the words. The two outside programs must be installed, and bring their own
    models. eflomal samples without a seed, so its links differ from run to run."""

    model: Literal["hmm", "fast_align"] = "hmm"
    """The built-in program's model. fast_align's takes half the time, and finds worse links."""

    diagonal: bool = True
    """Whether fast_align's model favours links near the diagonal, which hides long reorderings.
    The HMM and eflomal have no such prior."""

    iterations: int = Field(5, ge=1, le=100)
    """Passes over the corpus, of which the last picks the links. eflomal chooses its own number."""

    executable: Annotated[str, AfterValidator(expanduser)] = "fast_align"
    """The name or path of the real fast_align, for `program: fast_align`. Build it with CMake from
    [clab/fast_align](https://github.com/clab/fast_align)."""
