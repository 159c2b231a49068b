"""The library as another program's guest. The released models spare these tests a build."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
import scipy.linalg  # noqa: F401  (or Numba would load this BLAS in the middle of a test)
from threadpoolctl import ThreadpoolController, threadpool_limits

from preorder import PreorderError, Reorderer, Translator
from preorder.core.borrowing import one_blas_thread
from tests.released.test_models import EXPECTED, LINES


@pytest.fixture(scope="module")
def translator(released):
    return Translator.load(released / "neural")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("The dog.", "list of lines, not the str 'The dog.'"),
        (None, "list of lines, not None"),
        (b"The dog.", "list of lines, not the bytes"),
        (3, "list of lines, not the int 3"),
        (["a", None], "line 2 must be a str, not None"),
        ([b"a"], "line 1 must be a str, not the bytes"),
        ([["The", "dog"]], "line 1 must be a str, not the list"),
        ([float("nan")], "line 1 must be a str, not the float nan"),
    ],
)
def test_what_is_not_a_list_of_lines_is_refused(translator, lines, message):
    reorderer = translator.reorderer
    for call in (translator.translate, translator.nbest, reorderer.reorder, reorderer.indices):
        with pytest.raises(PreorderError, match=message):
            call(lines)


def test_any_iterable_of_lines_and_any_integer_will_do(translator):
    expected = EXPECTED["neural"]["translations"][:2]
    for lines in (iter(LINES[:2]), tuple(LINES[:2]), np.array(LINES[:2])):
        assert [best.text for (best,) in translator.nbest(lines, np.int64(1))] == expected


@pytest.mark.parametrize("count", [2.0, "2", None, True, 0])
def test_the_length_of_an_nbest_list_is_checked(translator, count):
    with pytest.raises(PreorderError, match="the length of an n-best list must be"):
        translator.nbest(LINES, count)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": None}, "the model must be a path"),
        ({"stack_size": 20.0}, "the stack size must be a whole number"),
        ({"distortion_limit": "3"}, "the distortion limit must be a whole number"),
        ({"threads": 1.5}, "threads must be a whole number"),
        ({"glossary": [("a", "b")]}, "must be a path"),
        ({"glossary": {"a": None}}, "the translation of 'a' must be a str"),
        ({"glossary": {1: "a"}}, "term must be a str"),
    ],
)
def test_loading_checks_its_arguments(released, options, message):
    with pytest.raises(PreorderError, match=message):
        Translator.load(**{"path": released / "baseline"} | options)


def test_a_pool_gets_the_model_with_its_settings(released, monkeypatch):
    with monkeypatch.context() as patch:
        patch.chdir(released)
        changed = Translator.load("baseline", distortion_limit=0, glossary={"bird": "WREN"})
        reorderer = Reorderer.load("neural")
    expected = changed.translate(LINES)
    assert "WREN" in expected[1]
    assert expected[2:] != EXPECTED["baseline"]["translations"][2:]
    assert len(pickle.dumps(changed)) < 2000
    with get_context("spawn").Pool(1) as pool:
        found = pool.map_async(changed.translate, [LINES[:9], LINES[9:]]).get(300)
        reordered = pool.apply_async(reorderer.reorder, [LINES]).get(300)
    assert found[0] + found[1] == expected
    assert reordered == EXPECTED["neural"]["reordered"]


def test_a_model_that_was_replaced_is_not_sent(released, tmp_path):
    translator = Translator.load(shutil.copytree(released / "baseline", tmp_path / "model"))
    shutil.rmtree(tmp_path / "model")
    shutil.copytree(released / "rules", tmp_path / "model")
    with pytest.raises(PreorderError, match="has changed since it was loaded"):
        pickle.dumps(translator)


def blas_threads():
    return {
        library["num_threads"] for library in ThreadpoolController().select(user_api="blas").info()
    }


@pytest.mark.parametrize(
    "name", ["neural", "neural-lattice", "patterns", "contextual", "contextual-lattice"]
)
def test_the_hosts_blas_threads_are_given_back(released, name):
    with threadpool_limits(3, "blas"), ThreadPoolExecutor(4) as pool:
        translator = Translator.load(released / name)
        assert blas_threads() == {3}
        found = list(pool.map(lambda line: translator.translate([line])[0], LINES))
        assert blas_threads() == {3}
    assert found == EXPECTED[name]["translations"]


def test_blas_threads_come_back_with_the_last_of_overlapping_calls():
    with threadpool_limits(3, "blas"):
        with one_blas_thread:
            with one_blas_thread:
                pass
            assert 1 in blas_threads()
        assert blas_threads() == {3}
