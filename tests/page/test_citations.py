"""A click leads to its very passage."""

import re

import pytest
from playwright.sync_api import expect

from tests import calls, samples
from tests.page.actions import (
    assert_every_citation_lands,
    button,
    highlights,
    open_job,
    sentences,
)
from tests.page.files import report

pytestmark = pytest.mark.xdist_group("page")


@pytest.fixture(scope="module")
def long_report(service):
    return calls.upload(service, "report.md", report(), sentences=6, include="chapters,scores")


@pytest.mark.parametrize(("width", "height"), [(390, 844), (900, 600), (1280, 800)])
def test_every_sentence_and_chapter_lands_at_the_first_click(
    page, service, long_report, width, height
):
    page.set_viewport_size({"width": width, "height": height})
    open_job(page, service, long_report)
    assert_every_citation_lands(page, "Summary")
    assert_every_citation_lands(page, "Chapters")
    expect(page.locator(".chapters details .words")).to_have_text(["Costs", "Risks"])
    tabs = page.locator(".tabs button:visible").all()
    assert [tab.bounding_box()["y"] for tab in tabs] == 6 * [tabs[0].bounding_box()["y"]]


def test_unbroken_speech_has_its_own_times_down_the_margin(page, service):
    words = samples.ARTICLE.lower().replace(".", "")
    cues = [
        f"{minute:02}:00.000 --> {minute + 1:02}:00.000\n{minute} {words}" for minute in range(30)
    ]
    content = "\n\n".join(["WEBVTT", *cues]).encode()
    open_job(page, service, calls.upload(service, "talk.vtt", content))
    times = page.locator("[data-seconds]").evaluate_all("all => all.map(p => +p.dataset.seconds)")
    assert len(times) > 15
    assert times == sorted(set(times))
    assert times[-1] > 27 * 60


def test_a_keyword_is_marked_in_the_source_and_leads_from_mention_to_mention(
    page, service, long_report
):
    word = open_job(page, service, long_report)["keywords"][-1]["text"]
    page.locator(".keywords .chip").last.click()
    mentions = page.locator(".mention")
    expect(mentions.first).to_be_in_viewport()
    expect(mentions.first).to_have_text(re.compile(word.removesuffix("s"), re.IGNORECASE))
    page.get_by_role("button", name=re.compile(r"1 of \d+ mentions")).click()
    expect(mentions.nth(1)).to_be_in_viewport()
    expect(page.locator(".keywords .chip").last).to_have_attribute("aria-pressed", "true")
    page.locator(".keywords .chip").last.click()
    expect(mentions).to_have_count(0)


def test_a_keyword_focuses_a_rewrite_of_the_whole_text(page, service):
    job = calls.submit(service, text=samples.ARTICLE, method="abstractive", sentences=1)
    open_job(page, service, job)
    page.locator(".keywords .chip").first.click()
    expect(page.locator(".keywords .chip").first).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Method")).to_have_value("hybrid")


def test_a_sentiment_quote_marks_its_own_sentence(page, service):
    complaint = "The bathroom was dirty and the rude manager refused a refund."
    text = f"We came on Monday. {complaint} We left on Friday.\n\nI love this wonderful hotel."
    open_job(page, service, calls.submit(service, text=text, method="lead", sentences=1))
    button(page, "Sentiment").click()
    page.locator(".negative .quotation").first.click()
    expect(page.get_by_label("Source text").locator("[aria-current]")).to_have_text(complaint)
    button(page, "Summary").click()
    expect(highlights(page)).to_have_text(sentences(page).all_text_contents())
