"""Summaries by a language model, whose server here follows a script."""

import threading

import pytest
from playwright.sync_api import expect

from dev.loopback import LoopbackServer
from dev.stack import Stack
from tests import calls, samples
from tests.chat_servers import Scripted, says
from tests.page.actions import ask, assert_accessible, button, copied, highlights, open_job
from tests.page.files import COMPLAINTS

pytestmark = pytest.mark.xdist_group("page")

TRUE = "The river dam opened on Monday after six years of work."
FALSE = "The dam will supply power to 900 towns in the valley."


@pytest.fixture(scope="module")
def model():
    with LoopbackServer() as web:
        yield Scripted(web)


@pytest.fixture(scope="module")
def service(model):
    with Stack("embedded", quick_workers=1, llm_url=model.url, llm_context=4096) as running:
        yield running


def test_instructions_have_it_written_and_each_sentence_opens_its_support(page, service, model):
    model.will(f"- {TRUE}\n- {FALSE}")
    open_job(page, service, calls.upload(service, "dam.pdf", samples.pdf(), sentences=2))
    button(page, "Options").click()
    page.get_by_label("Style").select_option("bullets")
    page.get_by_label("Instructions").fill("For a child")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Method")).to_have_value("written")
    claim = page.locator(".bullets .claim").first
    expect(claim.locator("summary")).to_have_text(f"{TRUE} p. 1")
    assert any("For a child" in str(request) for request in model.requests)
    expect(claim.locator("button").first).to_be_hidden()
    claim.locator("summary").click()
    expect(claim.locator("button").first).to_be_visible()
    expect(page.locator("mark[aria-current]")).to_have_text(samples.SENTENCES[0])
    expect(page.locator(".sentences .caution")).to_contain_text("900")
    assert_accessible(page)
    assert copied(page, "With citations").startswith(
        f"- {TRUE}\n  - “{samples.SENTENCES[0]}” (p. 1)"
    )

    model.will("Anglers worry that fewer salmon will reach the upper river.")
    ask(page, "What do anglers worry about?")
    expect(page.locator(".answers p.words")).to_contain_text("reach the upper river.")
    page.get_by_label("Method").select_option("auto")
    expect(page.get_by_label("Instructions")).to_have_value("")
    expect(highlights(page)).to_have_count(2)


def test_another_language_is_asked_of_the_model(page, service, model):
    german = "Der Staudamm wurde am Montag nach sechs Jahren Bauzeit eröffnet."
    model.will(german)
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, sentences=1))
    button(page, "Options").click()
    page.get_by_label("Write it in").select_option(label="German")
    expect(page.locator(".claim summary[lang=de]")).to_have_text(german)


def test_a_theme_has_the_models_sentence(page, service, model):
    told = "Parcels arrived late, and the courier never called."
    model.will(told)
    rows = [f'"{line.format(n)}"' for line in COMPLAINTS for n in range(2, 12)]
    content = "\n".join(["text", *rows]).encode()
    job = calls.upload(service, "tickets.csv", content, method="written", include="themes")
    assert told in [theme["text"] for theme in open_job(page, service, job)["themes"]]
    expect(page.locator(".theme summary", has_text=told)).to_be_visible()
    assert f"): {told}" in copied(page, "As bullets")


def test_sentences_show_while_the_rest_are_being_written(page, service, model):
    release = threading.Event()
    model.will(says(f"{TRUE} Farmers expect the price", lambda _: release.wait(120), " to fall."))
    job = calls.submit(service, text=samples.ARTICLE, method="written", sentences=2)
    page.goto(f"/#job={job['id']}")
    expect(page.locator(".partial")).to_have_text(TRUE)
    release.set()
    expect(page.locator(".claim").first).to_contain_text(TRUE)
