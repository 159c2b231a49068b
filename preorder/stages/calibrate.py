"""The `calibrate` step."""

import json
from collections.abc import Iterable
from pathlib import Path

from sacrebleu import CHRF

from preorder.core.files import write_json
from preorder.core.parallel import usable_threads
from preorder.corpus.processor import TextProcessor
from preorder.decode.decoder import Decoder
from preorder.decode.settings import SearchSettings
from preorder.evaluate.stored import load_set
from preorder.model.confidence import Confidence
from preorder.model.decoder_input import DecoderInput
from preorder.model.finishing import Finisher, Output
from preorder.model.folder import Calibration, best_weights
from preorder.model.parts import ScoringParts
from preorder.model.scoring import load_log_linear, with_near_matches
from preorder.model.signs import COMPARED, signs

_BONUSES = (0.25, 0.5, 1.0, 2.0, 4.0)
_MOST_LINES = 300  # with near matches, on which the bonuses are compared
_DOUBT = 50.0  # chrF points over all those lines, which each step from the default must gain


def run(
    sentences: Path,
    graphs: Path,
    text: Path,
    *,
    scoring: ScoringParts,
    tunings: list[Path],
    output: Path,
    search: SearchSettings = SearchSettings(),
    near_matches: bool = False,
    threads: int | None = None,
) -> None:
    """Choose the bonus of near matches, and fit the confidence, on a dev set.

    Parameters
    ----------
    sentences
        The dev set, from `read-set`.
    graphs
        The same, from `reorder-set`.
    text
        The prepared corpus's text processor.
    tunings
        Results of `tune`. The best for the distortion limit is used.
    output
        The JSON file to write.
    near_matches
        Whether the model is to use them.
    threads
        The most threads to use; all CPUs by default.
    """
    processor, chrf = TextProcessor.load(text), CHRF()
    weights = best_weights([json.loads(path.read_bytes()) for path in tunings])
    plain = Decoder(load_log_linear(scoring), weights[search.distortion_limit], search)
    source, references = (
        DecoderInput.load(graphs, sentences, processor),
        load_set(sentences).references,
    )

    def translate(lines: list[int], bonus: float, count: int) -> list[list[Output]]:
        finisher = Finisher(processor, with_near_matches(plain, bonus), usable_threads(threads))
        return finisher.outputs(source.take(lines), count, False)

    def scores(lines: list[int], found: Iterable[list[Output]]) -> list[float]:
        return [
            chrf.sentence_score(best.text, [column[line] for column in references]).score
            for line, (best, *_) in zip(lines, found, strict=True)
        ]

    lines = [line for line, rows in enumerate(source.rows_by_line()) if rows]
    default = Calibration().near_bonus * near_matches
    outputs, bonus = dict(zip(lines, translate(lines, default, COMPARED), strict=True)), default
    if near := [line for line, each in outputs.items() if signs(each)["near_match"]]:
        some = near[:: 1 + len(near) // _MOST_LINES]

        def merit(tried: float) -> float:
            steps = abs(_BONUSES.index(tried) - _BONUSES.index(default))
            return sum(scores(some, translate(some, tried, 1))) - _DOUBT * steps

        bonus = max(_BONUSES, key=merit)
        outputs |= zip(near, translate(near, bonus, COMPARED), strict=True)
    wanted = [score / 100 for score in scores(lines, outputs.values())]
    confidence = Confidence.fit(list(map(signs, outputs.values())), wanted)
    write_json(output, Calibration(near_bonus=bonus, confidence=confidence).model_dump(mode="json"))
