"""One account's things never reach another."""

import secrets

import pytest
from playwright.sync_api import expect

from gistmill_shared.store.accounts import create_key, revoke_key
from tests import samples
from tests.page.actions import button, choose, sentences, text_box, wait_for_draft

pytestmark = pytest.mark.xdist_group("page")

SECRET = "The merger is off."


@pytest.fixture
def account():
    return secrets.token_hex(4)


@pytest.fixture
def first(service, account):
    return create_key(service.database, account)


@pytest.fixture
def second(service, account):
    return create_key(service.database, f"other-{account}")


def new_tab(visitor, address):
    tab = visitor.context.new_page()
    tab.goto(address)
    return tab


def sign_in(page, key):
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")


def draft_a_secret(page):
    text_box(page).fill(SECRET)
    choose(page, {"merger.pdf": samples.pdf()})
    expect(button(page, "Remove merger.pdf")).to_be_visible()
    wait_for_draft(page)


def expect_a_clean_slate(page):
    expect(page.get_by_text("Your summaries will be listed here.")).to_be_visible()
    expect(page.locator("h1")).to_be_visible()
    assert "merger" not in page.content()
    if text_box(page).count():
        expect(text_box(page)).to_have_value("")


@pytest.mark.parametrize("way", ["signing out", "a link"])
def test_every_tab_follows_the_account(visitor, first, second, way):
    visitor.goto(f"/#key={first}")
    text_box(visitor).fill(SECRET)
    button(visitor, "Summarize").click()
    expect(sentences(visitor)).to_have_text([SECRET])
    drafting, acting = new_tab(visitor, "/"), new_tab(visitor, "/")
    draft_a_secret(drafting)
    draft_a_secret(acting)
    if way == "a link":
        acting.goto(f"/#key={second}")
    else:
        button(acting, "Sign out").click()
        expect(drafting.get_by_label("API key")).to_be_visible()
        sign_in(acting, second)
    for tab in (visitor, drafting, acting):
        expect_a_clean_slate(tab)
    expect_a_clean_slate(new_tab(visitor, "/"))


def test_the_reference_and_a_page_reached_by_back_follow_the_account(visitor, first, second):
    visitor.goto(f"/#key={first}")
    draft_a_secret(visitor)
    visitor.get_by_role("link", name="API reference").click()
    expect(visitor.get_by_text("List Jobs")).to_be_visible()
    with visitor.expect_event("load"):
        new_tab(visitor, f"/#key={second}")
    visitor.get_by_text("List Jobs").click()
    button(visitor, "Try it out").click()
    button(visitor, "Execute").click()
    expect(visitor.locator(".curl-command")).to_contain_text(second)
    visitor.go_back()
    while "/docs" in visitor.url:
        visitor.go_back()
    expect_a_clean_slate(visitor)


def test_after_a_revoked_key_the_draft_goes_only_to_its_own_account(
    visitor, service, account, first, second
):
    visitor.goto(f"/#key={first}")
    draft_a_secret(visitor)
    revoke_key(service.database, first)
    expect(visitor.get_by_role("alert")).to_contain_text("unknown or revoked")
    sign_in(visitor, renewed := create_key(service.database, account))
    expect(text_box(visitor)).to_have_value(SECRET)
    revoke_key(service.database, renewed)
    visitor.reload()
    sign_in(visitor, second)
    expect_a_clean_slate(visitor)
