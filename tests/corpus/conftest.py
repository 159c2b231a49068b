import pytest

from preorder.corpus.settings import Corpus


@pytest.fixture
def write_corpus(tmp_path):
    """Write a file for each language, from lines or bytes, and return the corpus."""

    def write(name, **sides):
        stem = tmp_path / name
        stem.parent.mkdir(parents=True, exist_ok=True)
        for language, lines in sides.items():
            data = lines if isinstance(lines, bytes) else "".join(f"{x}\n" for x in lines).encode()
            stem.with_name(f"{stem.name}.{language}").write_bytes(data)
        return Corpus(path=str(stem))

    return write
