"""The API over stand-in models, which show which of them was chosen."""

import json
import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import uvicorn
from fastapi.testclient import TestClient

from preorder.core.errors import PreorderError
from preorder.messages.message import Answer
from preorder.serve import downloads
from preorder.serve.access import checked_origin
from preorder.serve.app import create_app

PAIR = {"source": "en", "target": "de"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
ENGLISH = "The volume could not be deleted, because another user is still working with it. " * 2
FRENCH = "Le volume ne peut pas être supprimé, car un autre utilisateur travaille avec lui. " * 2


class Model:
    def __init__(self, pair):
        source, self.target = pair.split(">")
        processor = SimpleNamespace(source_language=source, target_language=self.target)
        self.pair, self.reorderer = pair, SimpleNamespace(processor=processor)

    def answers(self, messages, count, rated):
        return [[Answer(each.text.replace("Hi", self.pair.replace(">", " ")))] for each in messages]


def serving(*pairs, url="http://localhost:5000", **options):
    return TestClient(create_app([Model(pair) for pair in pairs], **options), base_url=url)


def translated(client, q, source, target):
    return client.post("/translate", json={"q": q, "source": source, "target": target}).json()


def test_languages_have_the_codes_and_names_that_clients_expect():
    client = serving("eng>zh", "en_US>zh_TW", "en>sr@latin", "en>pt_BR", "ko_KR>no")
    assert {each["code"]: each["name"] for each in client.get("/languages").json()} == {
        "en": "English",
        "en-US": "English (United States)",
        "ko": "Korean",
        "nb": "Norwegian Bokmål",
        "pt-BR": "Portuguese (Brazil)",
        "sr-Latn": "Serbian (Latin)",
        "zh-Hans": "Chinese (Simplified)",
        "zh-Hant": "Chinese (Traditional)",
    }
    assert client.get("/languages").json()[0]["targets"] == ["zh-Hans", "sr-Latn", "pt-BR"]


@pytest.mark.parametrize(
    ("target", "chosen"),
    [
        *[(code, "zh_CN") for code in ("zh", "zh-Hans", "ZH-cn")],
        *[(code, "zh_TW") for code in ("zh-Hant", "zt", "zh_HK")],
        *[(code, "pt_BR") for code in ("pb", "pt", "pt-PT")],
        ("sr-Latn", "sr@latin"),
        ("sr", None),
        ("en-GB", "en_GB"),
    ],
)
def test_scripts_are_never_mixed_up(target, chosen):
    client = serving("en>zh_CN", "en>zh_TW", "en>sr@latin", "en>pt_BR", "en>en_GB")
    assert translated(client, "Hi", "eng", target).get("translatedText") == (
        chosen and f"en {chosen}"
    )


def test_one_chinese_does_not_answer_for_the_other():
    assert "en to zh-Hans" in translated(serving("en>zh"), "Hi", "en", "zh-Hant")["error"]
    with pytest.raises(PreorderError, match="two models"):
        serving("en>zh", "eng>zh-Hans")


def test_auto_chooses_the_source():
    client = serving("en>de", "fr>de", "ja>de")
    answer = translated(client, f"{FRENCH}Hi", "auto", "de")
    assert answer["translatedText"].endswith("fr de")
    assert answer["detectedLanguage"]["language"] == "fr"
    assert answer["detectedLanguage"]["confidence"] > 90
    for text, language in [("東京", "ja"), ("OK", "en"), ("42\x01", "en")]:
        (detected,) = translated(client, [text], "auto", "de")["detectedLanguage"]
        assert detected["language"] == language
    assert "seems to be French" in translated(serving("en>de"), FRENCH, "auto", "de")["error"]
    assert translated(serving("en>fr"), FRENCH, "auto", "fr")["translatedText"] == FRENCH


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (f"<p class='le-volume'>{ENGLISH}</p>", "en"),
        (FRENCH, "fr"),
        ("這個磁碟區無法刪除，因為還有其他使用者正在使用它。", "zh-Hant"),
        ("无法删除这个卷，因为还有其他用户正在使用它。", "zh-Hans"),
    ],
    ids=lambda value: value[:7],
)
def test_detect(text, language):
    found = serving("en>zh", "en>zh_TW").post("/detect", data={"q": text}).json()
    assert found[0]["language"] == language
    assert 50 < found[0]["confidence"] <= 100


def test_weblate_can_save_a_server_without_german():
    client = serving("en>ja")
    assert translated(client, ["test"], "en", "de") == {"translatedText": ["test"]}
    assert "error" in translated(client, ["test", "Hi"], "en", "de")


def test_health_and_settings():
    client = serving("en>de")
    assert client.get("/health").json() == {"status": "ok"}
    settings = client.get("/frontend/settings").json()
    assert settings["language"]["target"] == {"code": "de", "name": "German"}
    assert {".txt", ".html", ".po"} < set(settings["supportedFilesFormat"])
    assert (settings["charLimit"], settings["keyRequired"]) == (50_000, False)


@pytest.mark.parametrize(
    "parts",
    [
        {"json": {"q": "café 東京", "format": None, "alternatives": None, "api_key": "", **PAIR}},
        {"content": "q=café 東京&source=en&target=de&format=".encode(), "headers": FORM},
        {"content": json.dumps({"q": "café 東京", **PAIR}), "headers": FORM},
        {"content": iter([b"q=caf\xc3", b"\xa9+%E6%9D%B1%E4%BA%AC"]), "params": PAIR},
        {"files": {"q": (None, "café 東京")}, "data": PAIR},
        {"params": {"q": "café 東京", **PAIR}},
    ],
    ids=["nulls", "curl -d", "JSON called a form", "chunked", "multipart", "in the URL"],
)
def test_every_way_to_ask(parts):
    assert serving("en>de").post("/translate", **parts).json() == {"translatedText": "café 東京"}


MULTIPART = {"Content-Type": "multipart/form-data; boundary=b"}
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\nHi'


@pytest.mark.parametrize(
    ("route", "parts", "status", "reason"),
    [
        ("translate", {"json": PAIR}, 400, "q: Field required"),
        ("translate", {"json": {"q": 3, **PAIR}}, 400, "q: Input should be"),
        ("translate", {"json": []}, 400, "the request: Input should be an object"),
        ("translate", {"content": b'{"q\xff'}, 400, "JSON"),
        ("translate", {"content": b"q=caf%E9"}, 400, "not UTF-8"),
        ("translate", {"json": {"q": "a", "format": "pdf", **PAIR}}, 400, "'text' or 'html'"),
        ("translate", {"json": {"q": "a", "source": "auto", "target": "fr"}}, 400, "en to de"),
        ("translate", {"json": {"q": "a", "alternatives": 11, **PAIR}}, 400, "limit of 10"),
        ("translate", {"json": {"q": ["a"] * 1001, **PAIR}}, 413, "1,000 texts"),
        ("detect", {"json": {"q": "a " * 30_000}}, 413, "50,000 characters"),
        ("translate", {"data": {"q": "a" * 2_000_000}}, 413, "1,000,000 bytes"),
        ("translate", {"content": iter([b"a" * 600_000] * 2)}, 413, "1,000,000 bytes"),
        ("translate_file", {"data": PAIR}, 400, "a field named file"),
        ("translate_file", {"content": PART, "headers": MULTIPART}, 400, "cut short"),
        ("translate_file", {"content": b"Hi--", "headers": MULTIPART}, 400, "multipart"),
        ("translate_file", {"files": {"file": ("a.exe", b"a")}, "data": PAIR}, 400, ".txt, .po"),
        ("translate_file", {"files": {"file": ("a.txt", b"\xe9")}, "data": PAIR}, 400, "UTF-8"),
        ("translate_file", {"files": {"file": ("a.po", b"Hi")}, "data": PAIR}, 400, "a.po"),
        ("translate_file", {"files": {"file": ("a.txt", b"a" * 5_000_000)}}, 413, "5,000,000"),
    ],
)
def test_bad_requests_are_told_why(route, parts, status, reason):
    response = serving("en>de").post(route, **parts)
    assert response.status_code == status
    assert reason in response.json()["error"]


def test_files_are_translated_and_kept_for_a_while(monkeypatch):
    client = serving("en>de", "fr>de")

    def upload(name, text):
        fields = {"source": "auto", "target": "de"}
        answer = client.post("/translate_file", files={"file": (name, text.encode())}, data=fields)
        return answer.json()["translatedFileUrl"]

    first = upload("é.html", f"<p>{FRENCH}</p><p>Hi</p>")
    page = client.get(first)
    assert page.text == f"<p>{FRENCH}</p><p>fr de</p>"
    assert page.headers["content-disposition"] == "attachment; filename*=UTF-8''%C3%A9.html"
    monkeypatch.setattr(downloads, "MAX_KEPT_BYTES", 100)
    assert client.get(upload("a.txt", "Hi\r\n\r\n Hi\n")).text == "en de\r\n\r\n en de\n"
    assert client.get(first).status_code == 404
    monkeypatch.setattr(downloads, "KEPT_SECONDS", 0)
    client = serving("en>de")
    assert client.get(upload("a.txt", "Hi")).status_code == 404


@pytest.mark.parametrize(
    ("options", "host", "origin", "status"),
    [
        ({}, "localhost:5000", "http://localhost:5000", 200),
        ({}, "localhost:5000", "https://elsewhere.example", 403),
        ({}, "localhost:5000", "http://localhost:3000", 403),
        ({}, "localhost:5000", "null", 403),
        ({}, "rebound.example:5000", "http://rebound.example:5000", 400),
        ({"address": "::1"}, "[::1]:5000", "http://[::1]:5000", 200),
        ({"address": "::1"}, "rebound.example:5000", None, 400),
        ({"address": "0.0.0.0"}, "mt.example:5000", None, 200),
        ({"address": "0.0.0.0"}, "rebound.example:5000", "http://rebound.example:5000", 403),
        ({"origins": ["https://mt.example"]}, "mt.example", "https://mt.example", 200),
        ({"origins": ["https://mt.example"]}, "localhost", "http://mt.example", 403),
        ({"origins": ["*"]}, "localhost", "https://elsewhere.example", 200),
    ],
)
def test_other_origins_need_leave(options, host, origin, status):
    headers = {"Host": host} | ({"Origin": origin} if origin else {})
    client = serving("en>de", **options)
    response = client.post("/translate", data={"q": "Hi", **PAIR}, headers=headers)
    assert response.status_code == status
    is_shared = "access-control-allow-origin" in response.headers
    assert is_shared == (status == 200 and "origins" in options)


def test_an_allowed_origin_passes_the_preflight():
    headers = {
        "Origin": "https://app.example",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    assert serving("en>de").options("/translate", headers=headers).status_code == 403
    client = serving("en>de", origins=[checked_origin("https://App.example:443/")])
    response = client.options("/translate", headers=headers)
    assert response.headers["access-control-allow-origin"] == "https://app.example"
    with pytest.raises(PreorderError, match="not an origin"):
        checked_origin("app.example")


@contextmanager
def connection_to(model):
    """A socket to a real server, which has finished all its work when this ends."""
    server = uvicorn.Server(uvicorn.Config(create_app([model]), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with socket.create_connection(listener.getsockname()) as connection:
                yield connection, server
        finally:
            server.should_exit = True
            thread.join()


def post(body, length):
    head = f"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
    return f"{head}Expect: 100-continue\r\n\r\n{body}".encode()


def test_an_upload_that_breaks_off_is_dropped_quietly(caplog):
    model, calls = Model("en>de"), []
    model.alternatives = lambda *arguments: calls.append(arguments)
    with connection_to(model) as (connection, _):
        connection.sendall(post("", 1000))
        assert b"100 Continue" in connection.recv(100)
        connection.sendall(b"source=en&target=de&q=Hi")
    assert calls == []
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


def test_work_stops_when_the_client_hangs_up():
    model, batches, started = Model("en>de"), [], threading.Event()

    def answers(messages, count, rated):
        batches.append(messages)
        started.set()
        while server.server_state.connections:  # until the server has seen the client go
            threading.Event().wait(0.01)
        return [[Answer("Hallo")]] * len(messages)

    model.answers = answers
    with connection_to(model) as (connection, server):
        body = json.dumps({"q": ["Hi"] * 1000, **PAIR})
        connection.sendall(post(body, len(body)))
        assert started.wait(60)
    assert list(map(len, batches)) == [50]
