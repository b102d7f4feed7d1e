import pytest
from playwright.sync_api import expect

from tests import calls, samples
from tests.page.actions import (
    ask,
    assert_accessible,
    button,
    choose,
    copied,
    download,
    newest_job,
    open_job,
)

pytestmark = pytest.mark.xdist_group("page")

ANGLERS = "What do anglers worry about?"
UNSAID = "Who won the football match?"
LAW = "This Agreement is governed by the laws of the State of Ohio."
CONTRACT = f"""# Supply Agreement

This Agreement is made between Harbour Mills Ltd and Valley Bakeries Inc.

## Payment

The Buyer shall pay each invoice within thirty days of its date.

## Governing Law

{LAW}
"""


def test_a_question_sent_with_a_file_opens_on_its_answer(page):
    choose(page, {"dam.pdf": samples.pdf()})
    page.get_by_label("Question").fill(ANGLERS)
    page.keyboard.press("Enter")
    answer = page.locator(".answers .quotation").first
    expect(answer).to_have_text(f"{samples.SENTENCES[5]} p. 2")
    answer.click()
    expect(page.locator("mark[aria-current]")).to_have_text(samples.SENTENCES[5])


def test_answers_are_a_running_list_that_says_when_the_text_does_not(page, service):
    job = calls.upload(service, "dam.pdf", samples.pdf())
    open_job(page, service, job)
    entries = page.locator(".answers article")
    ask(page, ANGLERS)
    expect(entries).to_contain_text([samples.SENTENCES[5]])
    ask(page, UNSAID)
    expect(entries.first).to_contain_text("The text does not say.")
    expect(entries.first.locator(".quotation").first).to_be_hidden()
    assert_accessible(page)
    assert copied(page, "With citations").startswith(
        f"{UNSAID}\n- The text does not say.\n\n{ANGLERS}\n- {samples.SENTENCES[5]} (p. 2)"
    )
    page.reload()
    button(page, "Answers").click()
    expect(entries).to_contain_text(["The text does not say.", samples.SENTENCES[5]])
    button(page, f"Remove “{UNSAID}”").click()
    expect(entries).to_have_count(1)
    assert newest_job(service)["id"] == job["id"]


def test_a_question_that_fails_can_be_asked_again(page, service):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, include=["chapters"]))
    page.route("**/v1/jobs?wait=1", lambda route: route.abort(), times=1)
    ask(page, ANGLERS)
    button(page, "Try again").click()
    expect(page.locator(".answers article")).to_contain_text(samples.SENTENCES[5])


def test_a_template_is_a_table_of_the_servers_questions(page, service):
    templates = service.http.get("/v1/choices").json()["templates"]
    expect(page.get_by_role("radio")).to_have_count(3 + len(templates))
    choose(page, {"supply.md": CONTRACT.encode()})
    page.get_by_role("radio", name="Contract").check()
    button(page, "Summarize").click()
    rows = page.locator(".answers tr")
    expect(rows.first).to_be_visible()
    expect(rows).to_have_count(len(calls.result_of(service, newest_job(service))["answers"]))
    expect(rows.filter(has_text="Governing law").first).to_contain_text(LAW)
    assert f"  - {LAW} (Governing Law)" in copied(page, "With citations")
    assert LAW in download(page, "Contract as a table .csv")
    page.set_viewport_size({"width": 360, "height": 640})
    assert_accessible(page)
    button(page, "Research paper").click()
    expect(page.locator(".answers table")).to_have_count(2)
