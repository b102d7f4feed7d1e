"""What is particular to mail, to a video's page, and to a source that is left out."""

from email.message import EmailMessage

import pytest
from playwright.sync_api import expect

from dev.loopback import Reply
from tests import calls, samples
from tests.page.actions import (
    assert_accessible,
    button,
    choose,
    copied,
    highlights,
    names_listed,
    open_job,
    sentences,
    text_box,
)
from tests.page.files import locked_pdf
from tests.video_pages import CAPTIONS, player

pytestmark = pytest.mark.xdist_group("page")

BODY = "Please read the report on the dam before we meet next week."


# Far from the sender's, whose clock is the one to go by.
@pytest.fixture
def device(device):
    return device | {"timezone_id": "America/Los_Angeles"}


def test_mail_is_cited_by_sender_and_day_and_an_attachment_by_name_and_page(page, service):
    mail = EmailMessage()
    mail["From"], mail["Date"] = "Ben Ode <ben@example.org>", "4 Mar 2025 01:30:00 +0100"
    mail["To"], mail["Subject"] = "board@example.org", "The dam"
    mail.set_content(BODY)
    mail.add_attachment(samples.pdf(), "application", "pdf", filename="dam.pdf")
    open_job(page, service, calls.upload(service, "mail.eml", mail.as_bytes(), percent=100))
    lines = copied(page, "With citations").splitlines()
    assert lines[0] == f"- {BODY} (Ben Ode, Mar 4, 2025)"
    assert lines[-1] == f"- {samples.SENTENCES[-1]} (dam.pdf, p. 2)"
    labels = page.locator("[data-label]").evaluate_all("all => all.map(one => one.dataset.label)")
    assert [" ".join(label.split()) for label in labels] == [
        "Mar 4, 2025, 1:30 AM",
        "Attached: dam.pdf",
    ]
    place = page.locator("[data-part=place]")
    sentences(page).last.click()
    expect(place).to_contain_text("Page 2")
    sentences(page).first.click()
    expect(place).to_be_empty()


def test_a_video_that_was_read_by_its_captions_opens_at_the_cited_moment(page, service, web):
    captions = web.serve("/talk.vtt", Reply(CAPTIONS.encode()))
    track = f'<track kind="captions" srclang="en" src="{captions}">'
    talk = player(web, f'<source src="/talk.mp4">{track}')
    open_job(page, service, calls.submit(service, url=talk, percent=100))
    sentences(page).last.click()
    watch = page.get_by_role("link", name="Watch from")
    expect(watch).to_have_text("Watch from 0:28")
    expect(watch).to_have_attribute("href", f"{talk}#t=28")
    open_job(page, service, calls.submit(service, url=captions))
    expect(page.locator("h1")).to_contain_text("talk.vtt")
    expect(highlights(page).first).to_be_visible()
    expect(watch).to_have_count(0)


def test_the_other_files_can_go_on_without_one_that_fails(page, service):
    choose(page, {"sealed.pdf": locked_pdf("sesame"), "dam.pdf": samples.pdf()})
    page.get_by_role("radio", name="Minutes").check()
    button(page, "Summarize").click()
    button(page, "Go on without it").click()
    page.get_by_text("Made without 1 source").click()
    expect(page.locator(".skipped li")).to_have_text("sealed.pdf needs a password.")
    expect(page.get_by_label("Source text")).to_contain_text(samples.SENTENCES[0])
    expect(page.get_by_label("Source to show").locator("option").first).to_be_disabled()
    assert_accessible(page)
    assert names_listed(service.http).count("sealed.pdf and 1 more") == 1
    # Another language has the files read again.
    button(page, "Options").click()
    page.get_by_label("Language").select_option("en")
    page.get_by_role("slider").press("Home")
    expect(sentences(page)).to_have_count(1)


def test_dead_links_are_left_out_if_that_was_chosen(page, web):
    text_box(page).fill(f"{web.url}/gone {web.serve('/dam', Reply(samples.page()))}")
    button(page, "Options").click()
    page.get_by_label("Leave out sources").check()
    button(page, "Summarize").click()
    expect(page.locator(".skipped")).to_contain_text("404")
    expect(sentences(page).first).to_be_visible()
