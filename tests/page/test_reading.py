import json
import random
from io import BytesIO

import pytest
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from dev.loopback import Reply
from tests import calls, samples
from tests.page.visits import (
    assert_accessible,
    button,
    download,
    expire,
    highlights,
    made_again,
    newest_job,
    open_job,
    sentences,
    text_box,
)

pytestmark = pytest.mark.xdist_group("page")

ARABIC = "NASA تقول إن السد الجديد يوفر الكهرباء لمدينتين. يتوقع المزارعون انخفاض أسعار الكهرباء."
HINDI = "नदी पर बना बांध सोमवार को खुल गया। किसानों को उम्मीद है कि बिजली सस्ती होगी।"
REVIEWS = (
    "I love this wonderful hotel and its friendly, helpful staff.\n\n"
    "The breakfast was excellent and the view was beautiful.\n\n"
    "The bathroom was dirty and the rude manager refused a refund.\n\n"
    "It was the worst night ever, with terrible noise and a broken bed."
)


def book(pages):
    output, shuffling = BytesIO(), random.Random(1)
    canvas, words = Canvas(output), samples.ARTICLE.lower().replace(".", "").split()
    for _ in range(pages):
        for line in range(20):
            sentence = " ".join(shuffling.sample(words, 13)).capitalize() + "."
            canvas.drawString(72, 700 - 15 * line - 15 * (line // 5), sentence)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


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
    page.get_by_label("Question").fill("What do anglers say about salmon?")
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


def test_copies_and_downloads_follow_the_adjusted_summary(page, service):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, method="lead", sentences=1))
    page.get_by_role("slider").press("ArrowRight")
    expect(sentences(page)).to_have_count(2)
    first, second = samples.SENTENCES[:2]
    for name, copied in (
        ("As a paragraph", f"{first} {second}"),
        ("As bullets", f"- {first}\n- {second}"),
    ):
        page.locator("summary", has_text="Copy").click()
        button(page, name).click()
        assert page.evaluate("navigator.clipboard.readText()") == copied
    assert download(page, "Summary .txt") == f"{first} {second}\n"
    assert f"- {second}" in download(page, "Summary as Markdown .md")
    assert len(json.loads(download(page, "Summary as data .json"))["sentences"]) == 2
    assert download(page, "Full text .txt") == samples.ARTICLE


def test_an_adjusted_summary_downloads_after_the_server_has_dropped_it(page, service):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, method="lead", sentences=1))
    job = made_again(page, lambda: page.get_by_role("slider").press("ArrowRight"), {"sentences": 2})
    expect(sentences(page)).to_have_count(2)
    expire(service, job)
    assert download(page, "Summary .txt") == " ".join(samples.SENTENCES[:2]) + "\n"


def test_keywords_and_sentiment_are_shown_in_light_and_dark(page, service):
    result = open_job(page, service, calls.submit(service, text=REVIEWS))
    expect(page.locator(".chip")).to_have_text([word["text"] for word in result["keywords"]])
    button(page, "Sentiment").click()
    expect(page.locator(".sentiment rect.positive").first).to_be_visible()
    expect(page.locator(".sentiment rect.negative").first).to_be_visible()
    assert_accessible(page)
    button(page, "Summary").click()
    page.locator(".chip").first.click()
    expect(page.get_by_label("Question")).to_have_value(result["keywords"][0]["text"])
    expect(page.locator(".sentences")).to_have_attribute("aria-busy", "false")
    button(page, "Options").click()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert_accessible(page)


def test_a_rewritten_sentence_leads_to_its_evidence(page, service):
    job = calls.submit(service, text=samples.ARTICLE, method="abstractive", sentences=2)
    result = open_job(page, service, job)
    generated = result["generated"]
    expect(page.locator(".rewritten > .words")).to_have_text([part["text"] for part in generated])
    page.locator(".rewritten .evidence .quotation").first.click()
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
    tab_to(page.locator("summary", has_text="Copy"))
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Copied.")).to_be_visible()
    tab_to(page.get_by_role("slider"))
    page.keyboard.press("Home")
    expect(sentences(page)).to_have_count(1)
    tab_to(page.locator(".sentences .quotation"))
    page.keyboard.press("Enter")
    expect(page.locator("mark[aria-current]")).to_have_text(sentences(page).inner_text())
