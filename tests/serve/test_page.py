"""The server's page, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from preorder import Message, Translator
from tests.serve.serving import serving

SENTENCE, TRANSLATION = "The old dog sees the cat.", "Dloo godo ga taco wo seeso."
TWO = "The cat sees the old old dog. The dog sees the old cat."


@pytest.fixture(scope="module")
def server(model):
    with serving(model) as server:
        yield server


@pytest.fixture
def page(server, chromium):
    with chromium.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", errors.append)
        page.goto(server.url)
        expect(page.get_by_label("Languages")).to_have_value("en xx")
        yield page
        assert not errors


def send(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Translate", exact=True).click()


def explained(page, text):
    send(page, text)
    page.locator(".translation").click()
    expect(page.get_by_role("heading", name="Phrases").first).to_be_visible()
    return page.locator("#explanation")


def test_the_explanation_is_of_the_translation_shown_a_sentence_at_a_time(page, model):
    (expected,) = Translator.load(model).translate_messages([Message(TWO)])
    panel = explained(page, TWO)
    expect(page.locator(".translation")).to_have_text(expected)
    expect(panel.locator(".explained bdi")).to_have_text(expected)
    summaries = panel.locator(".sentence > summary")
    expect(summaries).to_have_text(re.split(r"(?<=\.) ", TWO))
    summaries.last.click()
    expect(panel.locator("svg").last).to_be_visible()
    tables = panel.locator("h3:text('Phrases') ~ div").all()
    cells = [cell for each in tables for cell in each.locator("td + td").all_text_contents()]
    assert "".join(cells).replace(" ", "") == expected.lower().replace(" ", "")


def test_three_lines_get_three_translations_with_origins_and_alternatives(page, built):
    approved = (built / "data/train.en").read_text().splitlines()[0]
    send(page, f"the dog sees the\nold cat and zorp\n\n{approved}")
    expect(page.locator(".origin")).to_have_text(["Machine", "Machine", "Memory"])
    expect(page.locator(".confidence").last).to_have_text("confidence 100%")
    first, second, third = page.locator(".translation").all_text_contents()
    assert ("godo" in first, "taco" in first, "taco" in second) == (True, False, True)
    page.get_by_role("button", name="Copy all").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"{first}\n{second}\n\n{third}"
    page.get_by_text("Alternatives").first.click()
    expect(page.locator("#lines ul li").first).to_be_visible()
    page.locator(".translation").last.click()
    expect(page.locator("#explanation")).to_contain_text("approved translation")


def test_a_late_answer_never_replaces_a_newer_one(page):
    held = []
    page.route("**/translate", lambda route: held.append(route), times=1)
    with page.expect_request("**/translate"):
        send(page, " ".join([TWO] * 50))
    expect(page.get_by_role("status")).to_have_text("Translating…")
    send(page, SENTENCE)
    expect(page.locator(".translation")).to_have_text(TRANSLATION)
    ratings = {"origin": ["machine"], "confidence": [0.5], "alternatives": [[]]}
    held[0].fulfill(json={"translatedText": ["late"], **ratings})
    page.wait_for_timeout(300)
    expect(page.locator(".translation")).to_have_text(TRANSLATION)
    expect(page.get_by_role("status")).to_be_empty()


def test_each_failure_is_told_in_the_users_words(page, model):
    problem = page.get_by_role("alert")
    send(page, "a" * 50_001)
    expect(problem).to_contain_text("The text has 50,001 characters, and the limit is 50,000")
    page.route("**/translate", lambda route: route.fulfill(status=500, body="Internal"), times=1)
    send(page, SENTENCE)
    expect(problem).to_contain_text("The server failed (status 500)")
    with serving(model) as other:
        page.goto(other.url)
        expect(page.get_by_label("Languages")).to_have_value("en xx")
    send(page, SENTENCE)
    expect(problem).to_contain_text("The server cannot be reached")


def test_an_explanation_has_the_users_own_placeholders_and_a_key(page):
    typed = "The dog %(name)s sees 10\xa0000 cat <img src=x onerror=hacked=1> {count, number}"
    panel = explained(page, typed)
    expect(page.locator(".translation")).to_contain_text("<img src=x onerror=hacked=1>")
    drawn = panel.locator("svg text").all_text_contents()
    assert {"%(name)s", "10\xa0000", "<img src=x onerror=hacked=1>"} <= set(drawn)
    assert not set("⟦␣⟨│⍽") & set(panel.text_content())
    for key in (
        "An orange line joins",
        "A blue one",
        "A grey arrow",
        "how fluent",
        "highest total",
    ):
        expect(panel).to_contain_text(key)
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_in_the_systems_colours(page, scheme):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme=scheme)
    panel = explained(page, f"{TWO} https://example.org/{'x' * 200}")
    panel.get_by_text("Scores", exact=True).click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    def is_light(locator, name):
        colour = locator.evaluate(f"each => getComputedStyle(each).{name}")
        return int(re.findall(r"\d+", colour)[0]) > 128

    assert is_light(page.locator("html"), "backgroundColor") == (scheme == "light")
    assert is_light(panel.locator("svg text").first, "fill") == (scheme == "dark")
    expect(panel.locator("svg rect")).to_have_count(0)


def test_a_dropped_file_comes_back_translated(page):
    def drop(name):
        transfer = page.evaluate_handle(
            """([name, text]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([text], name));
                return transfer;
            }""",
            [name, f"{SENTENCE}\n"],
        )
        page.locator("textarea").dispatch_event("drop", {"dataTransfer": transfer})

    drop("notes.docx")
    expect(page.locator("#filled")).to_contain_text("must end in one of .txt")
    drop("<b>notes.txt")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the translated <b>notes.txt").click()
    assert download.value.path().read_text() == f"{TRANSLATION}\n"
