import json

import pytest
from playwright.sync_api import expect

from tests import calls, samples
from tests.page.actions import (
    assert_accessible,
    button,
    copied,
    copy,
    download,
    on_the_network,
    open_job,
    sentences,
    text_box,
)
from tests.page.files import report

pytestmark = pytest.mark.xdist_group("page")


def test_copies_and_downloads_follow_the_adjusted_summary(page, service):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, method="lead", sentences=1))
    page.get_by_role("slider").press("ArrowRight")
    expect(sentences(page)).to_have_count(2)
    first, second = samples.SENTENCES[:2]
    for name, text in (
        ("As a paragraph", f"{first} {second}"),
        ("As bullets", f"- {first}\n- {second}"),
    ):
        assert copied(page, name) == text
    assert download(page, "Summary .txt") == f"- {first}\n- {second}\n"
    assert f"- {second}" in download(page, "Summary as Markdown .md")
    assert len(json.loads(download(page, "Summary as data .json"))["sentences"]) == 2
    assert download(page, "Full text .txt") == samples.ARTICLE


def test_a_quoted_email_is_shown_and_copied_without_its_marks(page, service):
    open_job(page, service, calls.submit(service, text="> The dam opened\n> on Monday."))
    expect(sentences(page)).to_have_text(["The dam opened on Monday."])
    copy(page, "As bullets")
    assert page.evaluate("navigator.clipboard.readText()") == "- The dam opened on Monday."


def test_each_tab_is_copied_and_downloaded_with_its_citations(page, service):
    job = calls.upload(service, "dam.pdf", samples.pdf(), method="lead", sentences=5)
    open_job(page, service, job)
    assert copied(page, "With citations").splitlines()[3:] == [
        f"- {samples.SENTENCES[3]} (p. 1)",
        f"- {samples.SENTENCES[4]} (p. 2)",
    ]
    job = calls.upload(service, "report.md", report(), include="chapters")
    chapters = open_job(page, service, job)["chapters"]
    button(page, "Chapters").click()
    assert f"- Part 2: {chapters[1]['summary']}" in copied(page, "With citations")
    assert json.loads(download(page, "Chapters as data .json")) == {"chapters": chapters}
    button(page, "Sentiment").click()
    verdict = page.get_by_text("Reads as").inner_text()
    assert f"## {verdict}" in download(page, "Sentiment as Markdown .md")


def test_markdown_shows_the_text_as_it_is(page, service):
    open_job(
        page, service, calls.submit(service, text="The [dam](x) <b>is</b> *open*.", title="#1")
    )
    assert download(page, "Summary as Markdown .md") == (
        "# \\#1\n\n- The \\[dam\\](x) \\<b\\>is\\</b\\> \\*open\\*.\n"
    )


def test_copying_works_over_plain_http_on_a_network(visitor, service):
    job = calls.submit(service, text=samples.ARTICLE, method="lead", sentences=2)
    visitor.goto(f"{on_the_network(service)}/#key={service.key}&job={job['id']}")
    assert visitor.evaluate("navigator.clipboard") is None
    copy(visitor, "As bullets")
    expect(visitor.get_by_text("Copied.")).to_be_visible()
    expect(button(visitor, "Copy")).to_be_focused()
    visitor.get_by_role("link", name="New summary").click()
    text_box(visitor).press("ControlOrMeta+V")
    expect(text_box(visitor)).to_have_value("- {}\n- {}".format(*samples.SENTENCES))


def test_a_copy_that_the_browser_refuses_says_so(page, service):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE))
    page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error()); }")
    copy(page, "As a paragraph")
    expect(page.get_by_text("Download it instead.")).to_be_visible()


@pytest.mark.parametrize("width", [320, 1280])
def test_a_menu_opens_under_its_button_and_within_the_screen(page, service, width):
    page.set_viewport_size({"width": width, "height": 700})
    open_job(page, service, calls.submit(service, text=samples.ARTICLE))
    menu = page.locator(".menu:popover-open")
    for name in ("Copy", "Download"):
        button(page, name).click()
        expect(menu).to_be_in_viewport(ratio=1)
        opener = button(page, name).bounding_box()
        assert 0 < menu.bounding_box()["y"] - opener["y"] - opener["height"] < 10
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(menu).to_have_count(0)
