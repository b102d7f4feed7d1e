import pytest
from playwright.sync_api import expect

from tests import calls, samples
from tests.page.actions import assert_accessible, button, open_job

pytestmark = pytest.mark.xdist_group("page")


def test_a_job_sent_through_the_api_appears_and_is_found_by_its_text(page, service):
    calls.submit(service, text=samples.ARTICLE, title="Quayside")
    calls.ended(service, calls.submit(service, text="A zeppelin landed here.", title="Arrival"))
    listed = page.locator(".history li a span")
    expect(listed.first).to_have_text("Arrival")
    page.get_by_label("Search the history").fill("zeppelin")
    expect(listed).to_have_text(["Arrival"])
    assert_accessible(page)
    page.get_by_label("Search the history").fill("quays")
    expect(listed).to_have_text(["Quayside"])
    page.get_by_label("Search the history").fill("zeppelin & dirigible")
    expect(page.get_by_text("No name or text has all those words.")).to_be_visible()


def test_a_summary_is_renamed_where_it_stands(page, service):
    open_job(page, service, calls.upload(service, "dam.html", samples.page()))
    for name, key, shown in (("No", "Escape", "The dam opens"), ("<b>Weir</b>", "Enter", None)):
        button(page, "Rename").click()
        page.keyboard.type(name)
        page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text(shown or name)
        expect(button(page, "Rename")).to_be_focused()
    expect(page.locator(".history [aria-current] span")).to_have_text("<b>Weir</b>")
    page.reload()
    expect(page.locator("h1")).to_have_text("<b>Weir</b>")
