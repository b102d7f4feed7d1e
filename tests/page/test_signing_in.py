import re

import pytest
from playwright.sync_api import expect

from dev.processes import wait_until
from tests.page.actions import assert_accessible, button, text_box

pytestmark = pytest.mark.xdist_group("page")


def test_the_link_signs_in_and_leaves_no_key_in_the_address(page, service):
    assert page.url == f"{service.url}/"
    page.reload()
    text_box(page).fill("A private draft.")
    button(page, "Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
    page.goto(f"/#key={service.key}")
    expect(text_box(page)).to_have_value("")


def test_without_a_key_the_page_asks_for_one_and_says_where_it_is(visitor, service):
    visitor.goto("/")
    expect(visitor.get_by_text("gistmill keys create")).to_be_visible()
    assert_accessible(visitor)
    for wrong in ("not-a-key", "ключ"):
        visitor.get_by_label("API key").fill(wrong)
        visitor.keyboard.press("Enter")
        expect(visitor.get_by_label("API key")).to_have_value("")
        expect(visitor.get_by_role("alert")).to_contain_text("unknown or revoked")
    visitor.get_by_label("API key").fill(f" {service.url}/#key={service.key} ")
    visitor.keyboard.press("Enter")
    expect(text_box(visitor)).to_be_visible()


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_the_policy_allows_nothing_inline_and_no_other_host(service, path):
    policy = service.http.get(path).headers["Content-Security-Policy"]
    allowed = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert policy.startswith("default-src 'none'")
    assert allowed <= {"'none'", "'self'", "'script'", "data:"}


def test_the_reference_works_offline_with_the_pages_key(page):
    page.get_by_role("link", name="API reference").click()
    page.get_by_text("List Jobs").click()
    button(page, "Try it out").click()
    with page.expect_response("**/v1/jobs?*") as listing:
        button(page, "Execute").click()
    assert listing.value.status == 200
    expect(page.locator(".live-responses-table")).to_contain_text("next_cursor")


def test_the_reference_follows_the_systems_colours(visitor):
    def is_dark():
        background = visitor.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        red, _, _, *opacity = map(float, re.findall(r"[\d.]+", background))
        return red < 64 and opacity != [0]

    visitor.emulate_media(color_scheme="dark")
    visitor.goto("/docs")
    expect(visitor.get_by_text("List Jobs")).to_be_visible()
    assert is_dark()
    visitor.emulate_media(color_scheme="light")
    wait_until(lambda: not is_dark())
