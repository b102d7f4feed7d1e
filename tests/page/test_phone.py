import pytest
from playwright.sync_api import expect

from tests import calls, samples
from tests.page.actions import button, open_job, sentences
from tests.page.files import book

pytestmark = pytest.mark.xdist_group("page")


@pytest.fixture
def device():
    return {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize("opener", ["History", "Download"])
def test_the_tap_that_closes_a_popover_presses_nothing(page, service, opener):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, percent=100))
    under = page.locator(".sentences .quotation").nth(3).bounding_box()
    button(page, opener).tap()
    expect(page.locator(":popover-open")).to_have_count(1)
    page.touchscreen.tap(12, under["y"] + 10)
    expect(page.locator(":popover-open")).to_have_count(0)
    expect(page.locator("main [aria-current]")).to_have_count(0)


def test_the_form_is_sent_without_scrolling(page):
    button(page, "Options").tap()
    expect(page.get_by_label("Transcribe with")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    expect(button(page, "Summarize")).to_be_in_viewport(ratio=1)


def test_back_leaves_the_source_and_then_the_summary_with_the_focus_in_view(page, service):
    open_job(page, service, calls.upload(service, "book.pdf", book(5), sentences=15))
    last = page.locator(".sentences .quotation").last
    for leave in (page.go_back, button(page, "Back to summary").tap):
        sentences(page).last.tap()
        expect(page.get_by_label("Source text")).to_be_focused()
        expect(page.locator("mark[aria-current]")).to_be_in_viewport()
        leave()
        expect(last).to_be_focused()
        expect(last).to_be_in_viewport()
    page.go_back()
    expect(button(page, "Summarize")).to_be_visible()
