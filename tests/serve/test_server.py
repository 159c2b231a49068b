import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

from preorder import Translator
from preorder.explain.explanation import explain
from tests.commands import preorder
from tests.serve.serving import serving

SENTENCE, TRANSLATION = "The old dog sees the cat.", "Dloo godo ga taco wo seeso."
PAIR = {"source": "en", "target": "xx"}
ALLOWED = "https://app.example"


@pytest.fixture(scope="module")
def server(model):
    with serving(model, "--allow-origin", ALLOWED) as server:
        yield server


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def test_it_listens_on_loopback_alone_and_under_its_own_names(server, client):
    listening = [each for each in server.process.net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    assert client.get("languages", headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_libretranslate_client_translates(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    api = LibreTranslateAPI(server.url)
    assert {"code": "en", "name": "English", "targets": ["xx"]} in api.languages()
    assert api.translate(SENTENCE, "en", "xx") == TRANSLATION


def test_every_interface_gives_a_line_the_same_translation(client, model, built):
    singles = (built / "data/test.en").read_text().splitlines()
    lines = [*singles, *(f"{a} {b}" for a, b in pairwise(singles))]
    translator = Translator.load(model)
    expected = translator.translate(lines)
    assert preorder("translate", model, stdin="\n".join(lines)).stdout.splitlines() == expected
    assert client.post("translate", json={"q": lines, **PAIR}).json()["translatedText"] == expected
    assert [explain(translator, line).translation.text for line in lines] == expected
    (scored,) = model.parent.glob("translations/test/*-run-1/translation.txt")
    by_machine = Translator.load(model, memory=False).translate(singles)
    assert scored.read_text().splitlines() == by_machine


def test_paragraphs_are_split_into_sentences_and_keep_their_layout(client):
    texts = [f"  {SENTENCE} {SENTENCE}\r\n\n{SENTENCE}", ""]
    answer = client.post("translate", json={"q": texts, "source": "auto", "target": "xx"}).json()
    assert answer["translatedText"] == [texts[0].replace(SENTENCE, TRANSLATION), ""]
    assert [each["language"] for each in answer["detectedLanguage"]] == ["en", "en"]


def test_alternatives_differ_from_the_best(client):
    answer = client.post("translate", data={"q": SENTENCE, "alternatives": 2, **PAIR}).json()
    assert len({answer["translatedText"], *answer["alternatives"]}) == 3


def test_html_keeps_its_markup_and_code(client):
    page = (
        "<!DOCTYPE html><script>the = dog</script>"
        '<ul><li>{0}</li><li translate="no">The dog</li></ul><code>the cat</code>'
    )
    query = {"q": page.format(SENTENCE), "format": "html", "alternatives": 2, **PAIR}
    answer = client.post("translate", json=query).json()
    assert answer == {"translatedText": page.format(TRANSLATION), "alternatives": []}


def test_a_catalog_is_filled(client):
    catalog = f'msgid "{SENTENCE}"\nmsgstr ""\n'.encode()
    answer = client.post("translate_file", files={"file": ("xx.po", catalog)}, data=PAIR).json()
    assert f'msgstr "{TRANSLATION}"' in client.get(answer["translatedFileUrl"]).text


def test_origin_and_confidence_come_when_asked_for(client, built):
    texts = [(built / "data/train.en").read_text().splitlines()[0], "The dog sees Zorblax."]
    asked = {"q": texts, "source": "en", "target": "xx", "rated": True}
    answer = client.post("translate", json=asked).json()
    assert answer["origin"] == ["memory", "machine"]
    assert 1 == answer["confidence"][0] > 0.9 > answer["confidence"][1] > 0


def test_a_chunked_body_is_read(client):
    body = iter([b"q=", SENTENCE.encode(), b"&source=en&target=xx"])
    assert client.post("translate", content=body).json() == {"translatedText": TRANSLATION}


@pytest.mark.parametrize(("origin", "status"), [(ALLOWED, 200), ("https://other.example", 403)])
def test_only_the_allowed_origin_may_post(client, origin, status):
    response = client.post("translate", data={"q": SENTENCE, **PAIR}, headers={"Origin": origin})
    assert response.status_code == status


@pytest.mark.slow
def test_sixteen_clients_for_a_minute_get_the_command_lines_answers(server, client, model, built):
    lines = (built / "data/train.en").read_text().splitlines()
    expected = preorder("translate", model, stdin="\n".join(lines)).stdout.splitlines()

    def ask(row):
        answer = client.post("translate", json={"q": lines[row], **PAIR}).json()
        assert answer == {"translatedText": expected[row]}

    def ask_until(stop, row):
        while time.monotonic() < stop:
            ask(row := (row + 16) % len(lines))

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(ask, [*range(len(lines))] * 3))  # fills the caches, however slow the machine
        warm, stop = server.process.memory_info().rss, time.monotonic() + 60
        list(pool.map(ask_until, [stop] * 16, range(16)))
    assert server.process.memory_info().rss < 1.1 * warm
