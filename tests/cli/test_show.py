import ast
import json
import re
import subprocess
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import preorder
from preorder.align.directions import Directions
from preorder.classes.induction import induce_classes
from preorder.classes.settings import ClassSettings
from preorder.cli.show import FORMS, show
from preorder.core import storage
from preorder.core.errors import PreorderError
from preorder.core.files import write_json, write_lines
from preorder.core.graphs import Graphs, chains
from preorder.core.links import links_from_rows, save_links
from preorder.core.orders import save_orders
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.corpus.rows import save_rows
from preorder.reorder.interface import Source, Training
from preorder.reorder.settings import LinearSettings, SampleSettings
from preorder.reorder.swap import linear_training
from preorder.reorder.swap.labelling import label_pairs
from preorder.stages import import_trees, merge_shards, write_corpus
from preorder.syntax.conllu import read_trees
from tests.reorder.toy import verb_final_samples

STORING = re.compile(r"(storage\.)?(save|new_folder)|save_in_blocks")
WRITERS = ("preorder.core.storage", "preorder.core.blocks")
SENTENCE = "Dogs chase old cats"
CONLLU = f"""\
# sent_id = 1
# text = {SENTENCE}
1\tDogs\t_\tNOUN\tNNS\t_\t2\tnsubj\t_\t_
2\tchase\t_\tVERB\tVBP\t_\t0\troot\t_\t_
3\told\t_\tADJ\tJJ\t_\t4\tamod\t_\t_
4\tcats\t_\tNOUN\tNNS\t_\t2\tobj\t_\t_

"""


@pytest.fixture
def shown(capsys):
    def lines(path):
        show(path)
        return capsys.readouterr().out.split("\n")[:-1]

    return lines


@pytest.fixture
def conllu(tmp_path):
    (tmp_path / "given.conllu").write_text(CONLLU)
    return tmp_path / "given.conllu"


def stored_kinds():
    """The second argument of each call of `storage.save` or `new_folder` in the package."""
    package = Path(preorder.__file__).parent
    for file in package.rglob("*.py"):
        name = ".".join(file.relative_to(package.parent).with_suffix("").parts)
        for call in ast.walk(ast.parse(file.read_text())) if name not in WRITERS else ():
            if isinstance(call, ast.Call) and STORING.fullmatch(ast.unparse(call.func)):
                kind = call.args[1]
                if isinstance(kind, ast.Constant):
                    yield kind.value
                else:
                    yield storage.Kind.of(attrgetter(ast.unparse(kind))(import_module(name))).name


def test_every_kind_that_is_stored_has_a_form():
    assert set(stored_kinds()) == set(FORMS)


def test_every_output_of_a_build_is_shown(built, shown):
    folders = [file.parent for file in built.glob(f"[wr]*/**/{storage.MANIFEST}")]
    lines = {storage.kind_of(folder): shown(folder) for folder in folders}
    assert all(lines.values())
    assert lines["language model"][0] == "\\data\\"
    assert any(line.startswith("dog ||| godo ||| ") for line in lines["phrase index"])
    assert all(line.endswith("null, null]") for line in lines["translation memory"])
    assert any("\troot\t" in line for line in lines["parsed text"])
    assert {"table\tphrase index", "text\ttext processor"} < set(lines["translation model"])
    assert {"source_language\ten", "form\tdog"} < set(lines["text processor"])
    assert "second.weight.npy\tfloat32 50 × 100" in lines["swap network"]
    assert "backend\tcompact" in lines["parser"]
    assert {line.count("\t") for line in lines["prepared corpus"]} == {2}
    assert any("nrefs:1" in line for line in lines["scored translation"])


def test_trees_carry_their_words_through_a_merge_and_a_link(tmp_path, conllu, shown):
    Text.from_tokens([SENTENCE.split()]).save(tmp_path / "words")
    import_trees.run(conllu, tmp_path / "words", output=tmp_path / "shard")
    merge_shards.run([tmp_path / "shard"] * 2, output=tmp_path / "elsewhere/trees")
    (tmp_path / "link").symlink_to("elsewhere/trees")
    assert shown(tmp_path / "link") == (CONLLU + CONLLU.replace("id = 1", "id = 2")).splitlines()


@pytest.mark.parametrize("features", ["extended", "paper"])
def test_samples_are_a_table_of_readable_values(tmp_path, conllu, shown, features):
    words = Text.from_tokens([SENTENCE.split()])
    training = Training(
        Source(words, read_trees(conllu, words)),
        links_from_rows([[(0, 0), (1, 3), (2, 1), (3, 2)]]),
        induce_classes(words, ClassSettings(count=2)),
    )
    label_pairs(training, SampleSettings(features=features)).save(tmp_path / "samples")
    header, *rows = (line.split("\t") for line in shown(tmp_path / "samples"))
    assert [row[0] for row in rows] == ["keep", "keep", "swap", "keep"]
    expected = {
        "weight": "1.333",
        "parent.word": "chase",
        "parent.tag": "VERB/VBP",
        "left.label": "<head>",
        "right.label": "obj",
        "right_first.word": "old",
        "right_last.class": f"C{training.classes.of(['cats'])[0]}",
        "distance.number": "1",
        "gap.number": "0",
    }
    if features == "extended":
        expected |= {"right_shape.number": "2/after", "right_outside.word": "<none>"}
    assert expected.items() < dict(zip(header, rows[2], strict=True)).items()


def test_a_regression_is_its_weighted_conjunctions(tmp_path, shown):
    training = verb_final_samples(100)
    model = linear_training.train(training, LinearSettings())
    model.save(tmp_path / "model")
    training.samples.save(tmp_path / "samples")
    _, *weights = (line.split("\t") for line in shown(tmp_path / "model"))
    header, *rows = (line.split("\t") for line in shown(tmp_path / "samples"))
    for row, odds in zip(rows[:20], model.log_odds(training.samples.features), strict=False):
        true = {"<bias>", *map("{}={}".format, header, row, strict=True)}
        total = sum(float(weight) for weight, all_of in weights if set(all_of.split()) <= true)
        assert total == pytest.approx(odds, abs=0.01)


def test_both_directions_are_links_from_source_to_target(tmp_path, shown):
    forward, reverse = Ragged.from_rows([[1, -1, 0], []]), Ragged.from_rows([[2, -1], [-1]])
    Directions(forward, reverse).save(tmp_path / "both")
    assert shown(tmp_path / "both") == ["0-2 1-0\t0-2", "\t"]


def test_rows_are_line_numbers(tmp_path, shown):
    save_rows(tmp_path / "rows", np.array([0, 2]), [3])
    assert shown(tmp_path / "rows") == ["1", "3"]


def test_graphs_are_a_table_of_arcs(tmp_path, shown):
    arcs, tags = chains(Ragged.from_rows([[], [1, 0]])), Text.from_tokens([[], ["V", "N"]])
    Graphs(arcs, tags).save(tmp_path / "graphs", {})
    assert [line.split("\t") for line in shown(tmp_path / "graphs")] == [
        "line tail head position score detour tag".split(),
        "2 0 1 1 0.0 0 N".split(),
        "2 1 2 0 0.0 0 V".split(),
    ]


def test_a_set_has_its_references_beside_its_source(tmp_path, shown):
    with storage.new_folder(tmp_path / "set", "dev or test set") as folder:
        for name, line in {"source": "a\tb", "reference-0": "c", "reference-1": ""}.items():
            write_lines(folder / f"{name}.txt", [line])
    assert shown(tmp_path / "set") == ["a b\tc\t"]


def test_a_written_corpus_is_its_files_side_by_side(tmp_path, shown):
    inputs = [tmp_path / name for name in ("source", "target", "rows", "links")]
    Text.from_tokens([[], ["a", "b"]]).save(inputs[0])
    Text.from_tokens([[], ["B", "A"]]).save(inputs[1])
    save_rows(inputs[2], np.array([1]), [2])
    save_links(inputs[3], links_from_rows([[(0, 1), (1, 0)]]))
    save_orders(tmp_path / "order", Ragged.from_rows([[1, 0]]))
    write_corpus.run(*inputs, output=tmp_path / "corpus", order=tmp_path / "order")
    assert shown(tmp_path / "corpus") == ["2\tb a\tB A\t0-0 1-1\t1 0"]


def test_a_download_is_a_list_of_its_files(tmp_path, shown):
    with storage.new_folder(tmp_path / "download", "downloaded corpus") as folder:
        write_lines(folder / "data/train.en", ["a dog"])
    assert shown(tmp_path / "download") == ["kind\tdownloaded corpus", "data/train.en\t6 bytes"]


def test_crossings_are_a_table_and_a_tuning_is_named_values(tmp_path, shown):
    write_json(tmp_path / "crossings.json", [{"system": "none", "crossing": 7, "error": None}])
    assert shown(tmp_path / "crossings.json") == ["system\tcrossing\terror", "none\t7\t"]
    write_json(tmp_path / "tuned.json", {"weights": {"tm": [0.5, -1]}, "trials": [{"bleu": 2.5}]})
    assert shown(tmp_path / "tuned.json") == ["weights.tm\t0.5 -1", "trials.1.bleu\t2.5"]


def test_what_cannot_be_shown_is_refused_with_its_cause(tmp_path):
    (tmp_path / "cut.json").write_text(json.dumps({"bleu": 1})[:-1])
    (tmp_path / "dangling").symlink_to("gone")
    storage.save(tmp_path / "newer", "hologram", {})
    storage.save(tmp_path / "wordless", "parsed text", {})
    with storage.new_folder(tmp_path / "edited", "translation") as folder:
        write_lines(folder / "translation.txt", ["a"])
    write_lines(tmp_path / "edited/translation.txt", ["b"])
    causes = {
        "cut.json": "is not JSON",
        "dangling": "does not exist",
        "newer": "hologram",
        "wordless": "lacks its words",
        "edited": "damaged",
    }
    for name, cause in causes.items():
        with pytest.raises(PreorderError, match=cause):
            show(tmp_path / name)


def test_no_kind_is_imported_before_it_is_shown():
    check = "import sys, preorder.cli.show; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
