"""Further text in one language."""

import pytest

from preorder.core.text import Text
from preorder.corpus.processor import TextProcessor
from preorder.corpus.settings import TextSettings
from preorder.stages import prepare_monolingual


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_source_text_is_prepared_as_the_corpus_was_whatever_ends_its_lines(tmp_path, end):
    TextProcessor("en", "xx", TextSettings(source_case="lowercase")).save(tmp_path / "text")
    (tmp_path / "more").write_text(f"Ask Ann.{end}{end}Open %s now{end}", newline="")
    options = {"language": "en", "source": tmp_path / "text", "threads": 1}
    prepare_monolingual.run([tmp_path / "more"], output=tmp_path / "out", **options)
    assert list(Text.load(tmp_path / "out")) == [["ask", "ann", "."], ["open", "⟦value⟧", "now"]]
