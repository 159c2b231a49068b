"""The page in headless Chromium."""

import pytest
from playwright.sync_api import expect
from sacrebleu import sentence_chrf

from tests.report.project import HOSTILE, ODD_PAIR, REFERENCES, output_of

LEFT, RIGHT = ("baseline", 10, 1000), ("neural", 3, 1000)


@pytest.fixture
def page(chromium, project):
    """The open report. It must raise no error, and ask for nothing but itself."""
    page = chromium.new_page(offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(project["output"].as_uri())
    yield page
    page.close()
    assert (requests, complaints) == ([project["output"].as_uri()], [])


@pytest.fixture
def sentences(page):
    browser = page.locator(".browser").first
    browser.scroll_into_view_if_needed()
    expect(browser.locator("li")).to_have_count(5)
    return browser


def test_it_leads_with_the_best_system_on_the_dev_set(page):
    advice = page.locator("main > :first-child")
    expect(advice).to_contain_text("use neural at distortion limit 3 and stack size 1000")
    expect(advice).to_contain_text("5.0× the speed of baseline")
    expect(advice).to_contain_text("over baseline")
    expect(advice).to_contain_text("25% of crossing links left")
    expect(page.locator("svg")).to_have_count(5)


def test_it_tells_how_tuning_ended_what_was_unknown_and_each_systems_own_weights(page):
    pair = page.locator("section").first
    endings = ["not converged: reached the limit of iterations", "converged"]
    expect(pair.locator(".endings td:nth-child(4)")).to_have_text(endings * 2)
    expect(pair).to_contain_text("3.1% of this set’s source words are not in the training corpus")
    expect(pair.locator(".weights td.text")).to_have_text(
        ["lm", "table 1", "table 2", "lm", "path"]
    )


def test_search_hits_are_marked(page, sentences):
    hits = "[...CSS.highlights.get('hit')].map(String)"
    sentences.get_by_label("Search").fill("ｓource 3")
    assert page.evaluate(hits) == ["Source 3"] * 5
    sentences.get_by_label("Search").fill("京都 😀")
    assert page.evaluate(hits) == ["京都 😀"] * 3
    sentences.get_by_label("Search").fill("")
    assert page.evaluate(hits) == []


def test_hostile_text_stays_text(page, sentences):
    sentences.get_by_label("Search").fill("=1+1 </SCRIPT>")
    expect(sentences.locator("li span")).to_have_text([HOSTILE, *[REFERENCES[-1]] * 3])
    expect(page.locator(".rules").first).to_have_text(HOSTILE)
    expect(page.locator("#word-order svg")).to_contain_text(ODD_PAIR)
    expect(page.locator("img, i")).to_have_count(0)
    assert page.evaluate("typeof hacked") == "undefined"


def test_sentences_are_sorted_by_the_difference_in_sacrebleus_chrf(sentences):
    while sentences.get_by_role("button").is_visible():
        sentences.get_by_role("button").click()
    differences = []
    for labels in sentences.locator("li").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('small')].map(x => x.textContent))"
    ):
        line = int(labels[0].split()[-1]) - 1
        expected = [
            sentence_chrf(output_of(x)[line], [REFERENCES[line]]).score for x in (LEFT, RIGHT)
        ]
        assert [float(x.split()[-1]) for x in labels[4:]] == pytest.approx(expected, abs=0.051)
        weight = len(REFERENCES[line]) ** 0.5
        lead = abs(expected[0] - expected[1]) * weight
        assert float(labels[3].split()[0].replace("none", "0")) == pytest.approx(lead, abs=0.51)
        differences.append(round(lead, 6))
    assert len(differences) == len(REFERENCES)
    assert differences == sorted(differences, reverse=True)


def test_choosing_a_system_and_an_order(sentences):
    sentences.locator("[name=right]").select_option(label="baseline, limit 10, stack 50")
    sentences.locator("[name=order]").select_option("number")
    shown = sentences.locator(".outputs p:last-child span")
    expect(shown).to_have_text(output_of(("baseline", 10, 50))[:5])


def test_it_fits_a_phone_and_follows_a_dark_theme(page, sentences):
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    label = page.locator("svg text").first
    light = label.evaluate("text => getComputedStyle(text).fill")
    page.emulate_media(color_scheme="dark")
    expect(label).not_to_have_css("fill", light)
