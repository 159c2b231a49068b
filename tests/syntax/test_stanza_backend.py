import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch

from preorder.core.errors import PreorderError
from preorder.core.ragged import Ragged
from preorder.core.text import Text
from preorder.stages import fetch_parser
from preorder.syntax import stanza_backend
from preorder.syntax.conllu import read_sentences
from preorder.syntax.parser import load_parser
from preorder.syntax.settings import ParserSettings
from preorder.syntax.words import to_text, to_words
from tests.syntax.stanza_layout import EXTRAS, publish


class Handler(SimpleHTTPRequestHandler):
    fault, ending = None, ""  # what goes wrong, and with which files

    def do_GET(self):
        if not self.fault or not self.path.endswith(self.ending):
            super().do_GET()
        elif self.fault == "forbidden":
            self.send_error(403)
        elif self.fault != "no answer":
            self.send_response(200)
            self.send_header("Content-Length", "9" if self.fault == "login page" else "9999")
            self.end_headers()
            self.wfile.write(b"<p>Hi</p>")


@pytest.fixture(scope="module")
def site(compact_folder, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    handler = partial(Handler, directory=site)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        url = f"http://127.0.0.1:{server.server_port}"
        publish(compact_folder, site, url)
        # Stanza reads STANZA_RESOURCES_URL only as it is imported.
        from_site = partial(stanza_backend.download_resources_json, resources_url=url)
        patch.setattr(stanza_backend, "download_resources_json", from_site)
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield site
        server.shutdown()


@pytest.fixture(scope="module")
def downloaded(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetched")
    fetch_parser.run("en-GB", output=folder / "first")
    return shutil.move(folder / "first", folder / "moved é")


def agreement(first, second):
    pairs = [pair for rows in zip(first, second, strict=True) for pair in zip(*rows, strict=True)]
    return sum(ours == theirs for ours, theirs in pairs) / len(pairs)


def is_projective(words):
    arcs = [sorted((position, word.head)) for position, word in enumerate(words)]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


def fast_path_agreement(pipeline, compact, text):
    """Only the fast path is held to projective trees."""
    theirs, ours = (list(to_words(text, parser.parse(text, 1))) for parser in (pipeline, compact))
    rows = [row for row, words in enumerate(theirs) if is_projective(words)]
    assert len(rows) > 0.7 * len(text)
    return agreement([theirs[row] for row in rows], [ours[row] for row in rows])


def test_a_downloaded_parser_keeps_our_tokens(downloaded, text, checked_parse):
    parsed = checked_parse(load_parser(downloaded), text)
    assert [word.label for word in parsed[0]] == ["det", "nsubj", "root", "det", "obj", "punct"]


def test_the_fast_path_agrees_with_stanzas_pipeline(downloaded, compact, text):
    assert fast_path_agreement(load_parser(downloaded), compact, text) > 0.95


@pytest.mark.slow
def test_the_fast_path_agrees_with_stanzas_pipeline_on_ewt(downloaded, compact, shared_data):
    sentences = list(read_sentences(shared_data / "ud/en-dev.conllu.xz"))[::5]
    text = to_text([sentence.words for sentence in sentences])
    share = fast_path_agreement(load_parser(downloaded), compact, text)
    print(f"agreement: {share:.4f}")
    assert share > 0.98


def test_lemmas_vectors_and_character_models_come_along(site, tmp_path, text, checked_parse):
    fetch_parser.run("en", output=tmp_path / "parser", settings=ParserSettings(model="full"))
    files = {file.parent.name for file in tmp_path.glob("parser/en/*/full.pt")}
    assert files == {"pos", "lemma", "depparse", *EXTRAS}
    shutil.move(site / "en", site / "offline")
    try:
        assert len(checked_parse(load_parser(tmp_path / "parser"), text)) == len(text)
    finally:
        shutil.move(site / "offline", site / "en")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_gives_nearly_the_same_trees(downloaded, text):
    parses = (load_parser(downloaded, gpu).parse(text, 2) for gpu in (False, True))
    assert agreement(*(list(to_words(text, trees)) for trees in parses)) > 0.95
    assert torch.cuda.max_memory_allocated() > 0


@pytest.mark.parametrize(
    ("language", "model", "message"),
    [
        ("en", "nonesuch", "one of default, full"),
        ("de", None, "train one with parser.treebank"),
    ],
)
def test_a_parser_that_is_not_offered(site, tmp_path, language, model, message):
    with pytest.raises(PreorderError, match=message):
        fetch_parser.run(language, output=tmp_path / "parser", settings=ParserSettings(model=model))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", [".json", "depparse/compact.pt"])
@pytest.mark.parametrize("fault", ["no answer", "forbidden", "broken off", "login page"])
def test_a_failed_download_offers_the_ways_out(site, tmp_path, monkeypatch, fault, ending):
    monkeypatch.setattr(Handler, "fault", fault)
    monkeypatch.setattr(Handler, "ending", ending)
    ways = "^cannot download .*`contextual`.*model: compact.*parser.treebank$"
    with pytest.raises(PreorderError, match=ways) as caught:
        fetch_parser.run("en", output=tmp_path / "parser")
    assert len(str(caught.value)) < 500
    assert not list(tmp_path.iterdir())


def test_errors_of_the_model_hubs_client_are_messages_too(site, tmp_path, monkeypatch):
    def break_off(*_, **__):
        raise RuntimeError("Data processing error:\n  the connection was reset")

    monkeypatch.setattr(stanza_backend.stanza, "download", break_off)
    with pytest.raises(PreorderError, match=r"^cannot download .*error: the connection was reset"):
        fetch_parser.run("en", output=tmp_path / "parser")


@pytest.fixture(scope="module")
def cutting(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cutting") / "parser"
    fetch_parser.run("fra", output=folder)
    return load_parser(folder)


@pytest.mark.parametrize(
    ("tokens", "glued", "units"),
    [
        ("le prix du pain .", [4], ["le", "prix", "de", "le", "pain", "."]),
        ("zum Bahnhof .", [2], ["zu", "dem", "Bahnhof", "."]),
        ("나 는 학교 에 갔 다 .", [1, 3, 5, 6], ["나는", "학교에", "갔다", "."]),
        ("học sinh đi .", [3], ["học sinh", "đi", "."]),
        ("le %(name)s prix .", [3], ["le", "%(name)s", "prix", "."]),
    ],
)
def test_the_parser_reads_its_own_treebanks_units(cutting, monkeypatch, tokens, glued, units):
    given, parse = [], stanza_backend.Backend.parse
    monkeypatch.setattr(
        stanza_backend.Backend, "parse", lambda self, text: given.extend(text) or parse(self, text)
    )
    tokens = tokens.split()
    flags = Ragged.from_rows([[place in glued for place in range(len(tokens))]], bool)
    trees = cutting.parse(Text.from_tokens([tokens]), 1, glued=flags)
    assert given == [units]
    assert trees.heads.lengths.tolist() == [len(tokens)]


def test_any_text_comes_back_from_those_units(cutting, text, checked_parse):
    odd = Text.from_tokens([["\x97"], ["a\x97", "\x97", "\0"], ["x" * 1500, "du"], ["<PAD>"]])
    assert len(checked_parse(cutting, Text.concatenate([text, odd]))) == len(text) + len(odd)


def test_the_hosts_pytorch_threads_are_given_back(cutting, text):
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        cutting.parse(text, 1)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda rows: cutting.parse(text.take(range(rows)), 1), [1, 2, 6]))
        with ThreadPoolExecutor(1) as later:
            assert torch.get_num_threads() == later.submit(torch.get_num_threads).result() == 3
    finally:
        torch.set_num_threads(before)
