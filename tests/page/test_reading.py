import re
from statistics import correlation
from typing import get_args

import pytest
from playwright.sync_api import expect

from dev.loopback import Reply
from gistmill_shared.schemas.methods import Method
from tests import calls, samples
from tests.page.actions import (
    assert_accessible,
    button,
    highlights,
    newest_job,
    open_job,
    sentences,
    text_box,
)
from tests.page.files import book

pytestmark = pytest.mark.xdist_group("page")

ARABIC = "NASA تقول إن السد الجديد يوفر الكهرباء لمدينتين. يتوقع المزارعون انخفاض أسعار الكهرباء."
HINDI = "नदी पर बना बांध सोमवार को खुल गया। किसानों को उम्मीद है कि बिजली सस्ती होगी।"
REVIEWS = (
    "I love this wonderful hotel and its friendly, helpful staff.\n\n"
    "The breakfast was excellent and the view was beautiful.\n\n"
    "The bathroom was dirty and the rude manager refused a refund.\n\n"
    "It was the worst night ever, with terrible noise and a broken bed."
)


def test_highlights_count_code_points_and_markup_stays_text(page, service):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    text = "\ufeff" + "\r\n\r\n".join(f"🌊𝒜 {markup} {line}" for line in samples.SENTENCES)
    result = open_job(page, service, calls.submit(service, text=text, title=markup, sentences=4))
    assert highlights(page).all_text_contents() == [part["text"] for part in result["sentences"]]
    expect(page.locator("h1")).to_have_text(markup)
    expect(page.locator("main :is(img, b), nav :is(img, b)")).to_have_count(0)


def test_a_text_with_no_line_breaks_is_shown_whole(page, service):
    text = " ".join(f"🌊 In year {year} {samples.SENTENCES[year % 8]}" for year in range(300))
    result = open_job(page, service, calls.submit(service, text=text, percent=100))
    assert page.get_by_label("Source text").text_content() == text
    marked = "".join(highlights(page).all_text_contents())
    assert marked == "".join(part["text"] for part in result["sentences"])


def test_adjusting_neither_reads_again_nor_adds_to_the_history(page, service, web):
    url = web.serve("/dam", Reply(samples.page()))
    job = calls.submit(service, url=url, sentences=2, language="en", speech_engine="vosk")
    open_job(page, service, job)
    for _ in range(3):
        page.get_by_role("slider").press("ArrowRight")
    expect(highlights(page)).to_have_count(5)
    page.get_by_label("Method").select_option("lead")
    expect(sentences(page)).to_have_text(samples.SENTENCES[:5])
    page.reload()
    expect(highlights(page)).to_have_text(samples.SENTENCES[:5])
    page.get_by_label("Method").select_option("auto")
    page.get_by_role("slider").press("Home")
    button(page, "Options").click()
    page.get_by_label("Focus on").fill("What do anglers say about salmon?")
    expect(sentences(page)).to_have_text([samples.SENTENCES[5]])
    assert len(web.received) == 1
    assert newest_job(service)["id"] == job["id"]


def test_in_a_long_book_a_click_goes_to_the_page_and_little_is_laid_out(page, service):
    result = open_job(page, service, calls.upload(service, "book.pdf", book(300), method="tfidf"))
    for index in (-1, 5):
        sentence = result["sentences"][index]
        sentences(page).nth(index).click()
        expect(page.locator("mark[aria-current]")).to_have_text(sentence["text"])
        expect(page.locator("mark[aria-current]")).to_be_in_viewport(ratio=0.9)
        expect(page.get_by_text(f"Page {sentence['page']} of 300")).to_be_visible()
    laid_out = page.locator(".sheet > p").evaluate_all(
        "all => all.filter(one => one.checkVisibility({contentVisibilityAuto: true})).length"
    )
    assert 0 < laid_out < page.locator(".sheet > p").count() / 10
    expect(page.locator(".importance .chosen").first).to_be_visible()
    page.locator(".importance svg").click(position={"x": 0, "y": 5})
    expect(page.get_by_text("Page 1 of 300")).to_be_visible()


@pytest.mark.parametrize("method", ["lead", "abstractive"])
def test_the_strip_follows_the_method_of_a_job_sent_without_scores(page, service, method):
    def expect_bars_to_be_those_of(other):
        job = calls.submit(service, text=samples.ARTICLE, method=other, include=["scores"])
        scores = [span["score"] for span in calls.result_of(service, job)["scores"]]
        expect(page.locator(".sentences")).not_to_have_attribute("aria-busy", "true")
        expect(bars).to_have_count(len(scores))
        heights = bars.evaluate_all("bars => bars.map(bar => Number(bar.getAttribute('height')))")
        assert correlation(heights, scores) == pytest.approx(1)

    bars = page.locator(".importance g rect")
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, method=method, sentences=1))
    for chosen in ("tfidf", method):
        page.get_by_label("Method").select_option(chosen)
        expect_bars_to_be_those_of("auto" if chosen == "abstractive" else chosen)


def test_a_slow_method_can_be_canceled_and_the_controls_go_back(page, service):
    result = open_job(page, service, calls.submit(service, text=samples.ARTICLE, sentences=2))
    # The rewrite is made to seem unfinished, however quick the model is.
    running = {"id": "job_slow", "status": "running", "stage": "summarizing", "finished_at": None}
    page.route(
        re.compile(r"/v1/jobs(/job_slow.*|\?wait=1)$"), lambda route: route.fulfill(json=running)
    )
    page.get_by_label("Method").select_option("hybrid")
    with page.expect_request("**/job_slow/cancel"):
        button(page, "Cancel").click()
    expect(page.get_by_label("Method")).to_have_value("auto")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(sentences(page)).to_have_text([part["text"] for part in result["sentences"]])


def test_keywords_and_refusals_stay_in_view_beside_a_long_summary(page, service):
    open_job(page, service, calls.upload(service, "book.pdf", book(5), sentences=40))
    expect(page.locator(".keywords .chip").last).to_be_in_viewport()
    sentences(page).last.click()
    page.locator(".keywords .chip").first.click()
    expect(sentences(page).first).to_be_in_viewport()
    sentences(page).last.click()
    page.route("**/v1/jobs?wait=1", lambda route: route.abort())
    page.get_by_label("Method").select_option("lead")
    expect(page.get_by_role("alert").filter(has_text="cannot be reached")).to_be_in_viewport()


def test_an_article_links_to_its_original(page, service, web):
    url = web.serve("/dam", Reply(samples.page()))
    open_job(page, service, calls.submit(service, url=url))
    expect(page.locator(".titles a")).to_have_attribute("href", url)
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, title="javascript:go()"))
    expect(page.locator("h1")).to_have_text("javascript:go()")
    expect(page.locator(".titles a")).to_have_count(0)


def test_the_share_of_a_chinese_text_counts_characters(page, service):
    text = "大坝周一启用。农民非常高兴。电价已经下降。河水变得清澈。"
    open_job(page, service, calls.submit(service, text=text, sentences=2))
    expect(page.get_by_text("of the original")).to_have_text("50% of the original")


def test_what_needs_english_is_offered_only_for_english(page, service):
    open_job(page, service, calls.submit(service, text=HINDI))
    button(page, "Options").click()
    expect(page.get_by_label("Balance")).to_be_disabled()
    offered = page.locator("[name=method] option:enabled").evaluate_all(
        "options => options.map(option => option.value)"
    )
    for method in get_args(Method):
        body = {"text": HINDI, "language": "hi", "method": method}
        assert service.http.post("/v1/jobs", json=body).is_success == (method in offered)
    page.get_by_label("Language").select_option("en")
    expect(page.get_by_label("Balance")).to_be_enabled()


def test_keywords_and_sentiment_are_shown_in_light_and_dark(page, service):
    result = open_job(page, service, calls.submit(service, text=REVIEWS))
    expect(page.locator(".keywords .chip")).to_have_text(
        [word["text"] for word in result["keywords"]]
    )
    button(page, "Sentiment").click()
    expect(page.locator(".sentiment rect.positive").first).to_be_visible()
    expect(page.locator(".sentiment rect.negative").first).to_be_visible()
    assert_accessible(page)
    button(page, "Summary").click()
    page.locator(".keywords .chip").first.click()
    expect(page.get_by_label("Focus on")).to_have_value(result["keywords"][0]["text"])
    expect(page.locator(".sentences")).to_have_attribute("aria-busy", "false")
    button(page, "Options").click()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)


def test_a_rewritten_sentence_leads_to_its_evidence(page, service):
    job = calls.submit(service, text=samples.ARTICLE, method="abstractive", sentences=2)
    result = open_job(page, service, job)
    generated = result["generated"]
    expect(
        page.locator(".sentences > li > .quotation > .words, .claim > summary > .words")
    ).to_have_text([part["text"] for part in generated])
    sentences(page).first.click()
    evidence = result["sentences"][generated[0]["support"][0]]
    expect(page.locator("mark[aria-current]")).to_have_text(evidence["text"])
    assert_accessible(page)


@pytest.mark.parametrize(
    ("text", "language", "side"), [(ARABIC, "ar", "rtl"), (HINDI, "hi", "ltr")], ids=["ar", "hi"]
)
def test_other_scripts_fit_a_phone(page, service, text, language, side):
    page.set_viewport_size({"width": 360, "height": 640})
    open_job(page, service, calls.submit(service, text=text, language=language))
    for words in (sentences(page).first, highlights(page).first):
        expect(words).to_have_css("direction", side)
        assert words.evaluate("words => words.closest('[lang]').lang") == language
    sentences(page).first.click()
    expect(highlights(page).first).to_be_in_viewport()
    button(page, "Back to summary").click()
    expect(sentences(page).first).to_be_in_viewport()
    assert_accessible(page)
    button(page, "History").click()
    page.get_by_role("link", name="New summary").click()
    expect(text_box(page)).to_be_in_viewport()
    assert_accessible(page)


def test_the_keyboard_alone_is_enough(page):
    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(15):
            page.keyboard.press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    page.keyboard.insert_text(samples.ARTICLE)
    tab_to(button(page, "Summarize"))
    page.keyboard.press("Enter")
    tab_to(button(page, "Copy"))
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Copied.")).to_be_visible()
    tab_to(page.get_by_role("slider"))
    page.keyboard.press("Home")
    expect(sentences(page)).to_have_count(1)
    tab_to(page.locator(".sentences .quotation"))
    page.keyboard.press("Enter")
    expect(page.locator("mark[aria-current]")).to_have_text(sentences(page).inner_text())
