import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from preorder import PreorderError, Reorderer, Translator

SENTENCE, TRANSLATION = "The old dog sees the cat.", "Dloo godo ga taco wo seeso."


@pytest.fixture(scope="module")
def translator(model):
    return Translator.load(model)


def test_a_copied_model_translates_as_the_workflow_scored_it(built, model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "elsewhere")
    lines = (built / "data/test.en").read_text().splitlines()
    (scored,) = model.parent.glob("translations/test/*/translation.txt")
    assert Translator.load(copy, memory=False).translate(lines) == scored.read_text().splitlines()


def test_a_line_is_translated_alike_alone_and_from_many_threads(built, translator):
    lines = (built / "data/dev.en").read_text().splitlines()
    with ThreadPoolExecutor(8) as pool:
        alone = list(pool.map(lambda line: translator.translate([line])[0], lines))
    assert alone == translator.translate(lines)


def test_empty_lines_stay_and_unknown_words_pass_as_typed(translator):
    assert translator.translate([]) == []
    empty, blank, unknown = translator.translate(["", " \t", "The dog sees ZorBlax."])
    assert (empty, blank) == ("", "")
    assert "ZorBlax" in unknown


@pytest.mark.parametrize(
    "whole",
    ["%(name)s", "{0}", "https://example.org/a?b=1", "a@example.org", "👩‍👩‍👧", "NULL", "<s>"],
)
def test_things_that_must_stay_whole_come_out_once(translator, whole):
    assert translator.translate([f"The dog sees the cat {whole} in the city."])[0].count(whole) == 1


def test_format_strings_keep_their_arguments_in_order(translator):
    (output,) = translator.translate(["The dog follows the cat %s in the city %d."])
    assert "tom" in output % ("tom", 3)


def test_long_lines_are_translated_in_pieces(translator):
    (output,) = translator.translate([" ".join([SENTENCE] * 250)])
    assert output == " ".join([TRANSLATION] * 250)
    (found,) = translator.nbest([" ".join([SENTENCE] * 40)], 5)
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    assert sorted(i for source, _ in found[4].phrases for i in source) == list(range(280))
    assert all(
        found[0].source[s] == "cat" for s, t in found[0].links if found[0].target[t] == "taco"
    )


def test_nbest_lists_have_scores_and_links_to_the_original_source(translator):
    (found,) = translator.nbest([SENTENCE], 5)
    assert found[0].text == TRANSLATION
    assert len({one.text for one in found}) == 5
    for one in found:
        values = translator.decoder.model.features.vector(one.features)
        assert one.score == pytest.approx(values @ translator.decoder.weights)
    linked = {
        (found[0].source[source], found[0].target[target]) for source, target in found[0].links
    }
    assert {("sees", "seeso"), ("cat", "taco"), ("dog", "godo")} <= linked


def test_reordering_is_a_permutation_that_puts_the_verb_last(model):
    reorderer = Reorderer.load(model)
    reordered = reorderer.reorder([SENTENCE])[0].split()
    assert reordered.index("dog") < reordered.index("cat") < reordered.index("sees")
    lines = ["", "word " * 1500, ", ".join("abcdef" * 10), "I cannot go. You can."]
    for line, order in zip(lines, reorderer.indices(lines, pretokenized=True), strict=True):
        assert sorted(order) == list(range(len(line.split())))


def test_model_records_settings_versions_and_inputs(model):
    record = json.loads((model / "preorder.json").read_text())["details"]["provenance"]
    assert record["settings"]["lm"]["order"] == 5
    assert {"preorder", "numba"} <= record["versions"].keys()
    assert [file["name"] for file in record["inputs"]] == [
        "train.en",
        "train.xx",
        "dev.en",
        "dev.xx",
    ]


def test_newer_format_is_refused(model, tmp_path):
    manifest = shutil.copytree(model, tmp_path / "model") / "preorder.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(PreorderError, match=r"format 99.*upgrade preorder"):
        Translator.load(manifest.parent)


def test_any_damaged_file_is_refused_by_name(model, tmp_path):
    copy, chance = shutil.copytree(model, tmp_path / "model"), random.Random(0)
    files = sorted(copy.glob("*/*.npy")) + sorted(copy.glob("*/*.json"))
    for file in files:
        whole, place = file.read_bytes(), chance.randrange(file.stat().st_size)
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        file.unlink()
        if damaged := chance.choice([None, whole[:place], flipped]):
            file.write_bytes(damaged)
        with pytest.raises(PreorderError, match=f"{file.name} is missing or damaged"):
            Translator.load(copy)
        file.write_bytes(whole)
    assert Translator.load(copy).translate([SENTENCE]) == [TRANSLATION]
