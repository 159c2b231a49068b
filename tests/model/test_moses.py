import random
import re

import numpy as np
import pytest

from preorder import PreorderError, Translator
from preorder.decode.settings import SearchSettings
from preorder.model.moses import export_model, import_model, nbest_line
from preorder.model.moses_ini import read_moses_ini
from tests.decode.brute_force import is_legal

INIS = {"hier-mslr": "moses.ini", "wbe-msd": "moses.wbe-msd.ini"}
INI = """
[distortion-limit]
4
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
Distortion
PhraseDictionaryMemory name=TM path=table input-factor=0 table-limit=5
KENLM name=LM0 path=lm.arpa order=1
[weight]
WordPenalty0= -1
PhrasePenalty0= 0.2
Distortion0= 0.3
TM= 0.2 0.2 0.2 0.2
LM0= 0.5
"""
ARPA = "\\data\\\nngram 1=4\n\n\\1-grams:\n-9 <unk>\n0 <s>\n-1 </s>\n-2 &#124;\n\n\\end\\\n"


@pytest.fixture(scope="module")
def imported(oracle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported")
    for name, ini in INIS.items():
        import_model(oracle / ini, folder / name)
    return folder


@pytest.fixture
def ini(tmp_path):
    (tmp_path / "table").write_text("&apos;s ||| &#124; ||| 0.5 0.5 0.5 0.5\n")
    (tmp_path / "lm.arpa").write_text(ARPA)
    (tmp_path / "moses.ini").write_text(INI)
    return tmp_path / "moses.ini"


def numbers(features):
    return [float(field) for field in features.split() if not field.endswith("=")]


@pytest.mark.parametrize("limit", [0, 3, 6])
@pytest.mark.parametrize("name", INIS)
def test_best_totals_equal_those_of_moses(oracle, imported, name, limit):
    translator = Translator.load(imported / name, distortion_limit=limit, stack_size=1000)
    lines = (oracle / "test.en").read_text().splitlines()
    found, scored = translator.nbest(lines), translator.scored(lines, 1, False)
    expected = (oracle / f"best.{name}.d{limit}.txt").read_text().splitlines()

    equal = same_features = 0
    for (best,), (output,), line in zip(found, scored, expected, strict=True):
        _, _, features, total, _ = line.split("|||")
        assert is_legal([(source[0], source[-1] + 1) for source, _ in best.phrases], limit)
        equal += best.score == pytest.approx(float(total), abs=2e-3)
        ours = numbers(nbest_line(0, output, name).split("|||")[2])
        same_features += ours == pytest.approx(numbers(features), abs=2e-3)
    assert equal >= 99
    assert same_features >= 95  # the others are ties between derivations


@pytest.mark.parametrize(
    ("limit", "errors", "loss"),
    [(0, 0, 0), (3, 12, 0.09), pytest.param(6, 38, 0.31, marks=pytest.mark.slow)],
)
def test_search_errors_at_the_default_stack_do_not_grow(oracle, imported, limit, errors, loss):
    """Of 100 lines, under untuned weights, against a stack so large that it agrees with Moses."""
    lines = (oracle / "test.en").read_text().splitlines()

    def scores(**search):
        translator = Translator.load(imported / "hier-mslr", distortion_limit=limit, **search)
        return np.array([best.score for (best,) in translator.nbest(lines)])

    losses = scores(stack_size=10_000) - scores(stack_size=SearchSettings().stack_size)
    assert losses.min() > -1e-3
    assert (losses > 1e-3).sum() <= errors
    assert losses.mean() < loss + 1e-3


def test_exported_model_imports_with_the_same_scores(model, built, tmp_path):
    export_model(model, tmp_path / "moses")
    import_model(tmp_path / "moses" / "moses.ini", tmp_path / "again")
    original = Translator.load(model, memory=False)
    lines = (built / "data/test.en").read_text().lower().splitlines()
    lines = [line for line in lines if re.fullmatch(r"[a-z .]*", line)]
    preordered = original.reorderer.reorder(lines)
    scores = [best.score for (best,) in Translator.load(tmp_path / "again").nbest(preordered)]
    assert scores == pytest.approx([best.score for (best,) in original.nbest(lines)], abs=1e-3)


def test_escaped_tokens_are_the_characters_that_they_stand_for(ini, tmp_path):
    import_model(ini, tmp_path / "model")
    translator = Translator.load(tmp_path / "model")
    assert translator.translate(["&apos;s", "'s"]) == ["|", "|"]
    ((best,),) = translator.scored(["'s"], 1, False)
    assert best.features["language_model"] == pytest.approx([-3 * 2.302585])
    assert nbest_line(0, best, "none").count("|||") == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("PhraseDictionaryMemory", "ProbingPT", "line 9: cannot import ProbingPT"),
        ("input-factor=0", "input-factor=1", "line 9: cannot import a factored model"),
        ("path=table", "path=gone", "line 9: the file 'gone' does not exist"),
        ("0.2 0.2 0.2 0.2", "0.2 0.2", "line 15: expected 4 numbers for TM"),
        ("LM0= 0.5", "LM0= nan", "line 16: expected 1 numbers for LM0"),
        ("LM0= 0.5", "", "line 10: LM0 has no line under"),
        ("\n4\n", "\nfour\n", "line 3: 'four' is not a whole number"),
        ("[feature]", "[stack]\n0\n[feature]", r"line 5: cannot import \[stack\] 0"),
        ("[feature]", "[stack] 0\n[feature]", "line 4: .* alone on its line"),
        ("[feature]", "[drop-unknown]\n[feature]", r"line 4: cannot import \[drop-unknown\]"),
        ("[feature]", "[mark-unknown]\n1\n[feature]", r"line 4: .* \[mark-unknown\] 1"),
        ("[feature]", "[input-factors]\n0\n1\n[feature]", r"line 4: .* \[input-factors\] 0, 1"),
        ("[feature]", "[search-algorithm]\n3\n[feature]", r"line 4: .* \[search-algorithm\] 3"),
        ("[feature]", "[weight-overwrite]\nLM0= 1\n[feature]", r"line 4: .* \[weight-overwrite\]"),
        ("[feature]", "[ttable-file]\n0 0 0 5 t\n[feature]", "line 4: .* old format"),
        ("[distortion-limit]", "[distorsion-limit]", r"line 2: .* \[distorsion-limit\]"),
        ("order=1", "oov-feature=1", "line 10: cannot import oov-feature=1"),
        ("order=1", "dub=1000000", "line 10: cannot import dub=1000000"),
        ("Distortion\n", "Distortion sparse=true\n", "line 8: cannot import sparse=true"),
        (
            "[weight]",
            "LexicalReordering type=msd-bidirectional-fe default-scores=.5,.5\n[weight]",
            "line 11: cannot import default-scores=",
        ),
        ("LM0= 0.5", "LM0= 0.5\nLM1= 1", r"line 17: LM1 has no line under \[feature\]"),
    ],
)
def test_unusable_ini_is_refused_at_its_line(ini, old, new, message):
    ini.write_text(INI.replace(old, new))
    with pytest.raises(PreorderError, match=f"moses.ini, {message}"):
        read_moses_ini(ini)


def test_settings_that_change_nothing_are_passed_over(ini, caplog):
    plain = read_moses_ini(ini)
    more = "[threads]\n8\n[mapping]\n0  T 0\n[drop-unknown]\nFalse\n[n-best-list]\n-\n100\n"
    ini.write_text(INI.replace("order=1", "order=1 lazyken=0 oov-feature=0") + more)
    assert read_moses_ini(ini) == plain
    assert not caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[distortion-limit]\n4", "", "[distortion-limit] becomes 60, which equals no limit"),
        ("\n4\n", "\n99\n", "[distortion-limit] becomes 60, which equals 99"),
        ("[feature]", "[search-algorithm]\n1\n[feature]", "[search-algorithm] is not used"),
        ("[feature]", "[beam-threshold]\n0.1\n[feature]", "[beam-threshold] is not used"),
    ],
)
def test_a_search_that_differs_is_named(ini, caplog, old, new, message):
    ini.write_text(INI.replace(old, new))
    assert read_moses_ini(ini).search.distortion_limit == (60 if "60" in message else 4)
    assert message in caplog.text


def test_a_fifth_weight_adds_to_the_phrase_penalty(ini):
    ini.write_text(INI.replace("TM= 0.2", "TM= 0.2 0.2"))
    assert read_moses_ini(ini).weights["phrase_penalty"] == [0.4]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[feature]", "[max-phrase-length]\n1\n[feature]", r"\[max-phrase-length\] 1.*set it to 2"),
        ("KENLM", "SRILM", "order=1.*set it to 2"),
    ],
)
def test_limits_that_hide_part_of_a_file_are_refused(ini, tmp_path, old, new, message):
    (tmp_path / "table").write_text("a b ||| c ||| 1 1 1 1\n")
    bigrams = ARPA.replace("=4", "=4\nngram 2=1").replace("\\end", "\\2-grams:\n-1 <s> </s>\n\\end")
    (tmp_path / "lm.arpa").write_text(bigrams)
    import_model(ini, tmp_path / "model")
    ini.write_text(INI.replace(old, new))
    with pytest.raises(PreorderError, match=message):
        import_model(ini, tmp_path / "model")


def test_damaged_ini_is_read_or_refused_clearly(ini):
    chance, refused = random.Random(0), 0
    for _ in range(300):
        start = chance.randrange(len(INI))
        damage = chance.choice(["", "\n", "=", "[", "-", "9" * 30, "\0"])
        ini.write_text(INI[:start] + damage + INI[start + chance.randrange(12) :])
        try:
            assert len(read_moses_ini(ini).weights["translation"]) == 4
        except PreorderError as error:
            assert "moses.ini" in str(error)
            refused += 1
    assert 100 < refused < 300


def test_import_never_replaces_the_users_own_folder(ini, tmp_path):
    with pytest.raises(PreorderError, match="name a new folder"):
        import_model(ini, tmp_path)
    assert ini.read_text() == INI
