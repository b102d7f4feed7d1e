import threading
from typing import get_args

import pytest
from playwright.sync_api import expect

from dev.loopback import Reply
from gistmill_shared.schemas.methods import Method
from gistmill_shared.schemas.options import Reader
from gistmill_shared.schemas.support import LANGUAGES
from tests import calls, samples
from tests.office_files import compound
from tests.page.actions import (
    assert_accessible,
    button,
    choose,
    drop,
    highlights,
    newest_job,
    open_job,
    sentences,
    slow_uploads,
    text_box,
    wait_for_draft,
)

pytestmark = pytest.mark.xdist_group("page")


def test_the_example_takes_one_click(page):
    button(page, "Try an example").click()
    expect(highlights(page).first).to_be_visible()
    assert highlights(page).all_text_contents() == sentences(page).all_text_contents()
    expect(page.locator("#history [aria-current]")).to_have_text(page.locator("h1").inner_text())


def test_a_draft_survives_a_reload_and_is_sent_with_its_options(page, service):
    text_box(page).fill(samples.ARTICLE)
    page.get_by_role("slider").press("Home")
    button(page, "Options").click()
    page.get_by_label("Focus on").fill("salmon")
    page.get_by_label("Method").select_option("tfidf")
    choose(page, {"dam.pdf": samples.pdf()})
    wait_for_draft(page)
    page.reload()
    expect(text_box(page)).to_have_value(samples.ARTICLE)
    button(page, "Remove dam.pdf").click()
    button(page, "Summarize").click()
    expect(sentences(page)).to_have_count(1)
    chosen = {"sentences": 1, "query": "salmon", "method": "tfidf"}
    assert chosen.items() <= newest_job(service)["options"].items()
    page.get_by_role("link", name="New summary").click()
    expect(text_box(page)).to_have_value("")


def test_dropped_files_make_one_summary_that_leads_into_each(page):
    texts = {"first.txt": samples.SENTENCES[:4], "second.txt": samples.SENTENCES[4:]}
    for _ in range(2):
        drop(page, {name: " ".join(lines) for name, lines in texts.items()})
    expect(page.locator(".files bdi")).to_have_text(list(texts))
    page.get_by_role("slider").press("End")
    button(page, "Summarize").click()
    page.locator(".sentences .quotation", has_text="second.txt").last.click()
    expect(highlights(page)).to_have_text(texts["second.txt"])
    expect(page.locator("mark[aria-current]")).to_have_text(samples.SENTENCES[-1])


def test_links_and_files_make_one_summary(page, service, web):
    links = [web.serve(path, Reply(samples.page())) for path in ("/one", "/two")]
    text_box(page).fill(f"<{links[0]}>,\n{links[1]}")
    choose(page, {"dam.pdf": samples.pdf()})
    button(page, "Summarize").click()
    expect(sentences(page).first).to_be_visible()
    sources = calls.result_of(service, newest_job(service))["sources"]
    assert [source["name"] for source in sources] == ["dam.pdf", *links]


@pytest.mark.parametrize(
    ("typed", "kinds"),
    [
        ("{article}\n{link}", ["text", "html"]),
        ("{link}\n\n{article}", ["text", "html"]),
        ("Summarize this: ({link}).", ["html"]),
        ("{bare}", ["html"]),
        ("{article} See {link} for more. {article}", ["text"]),
        ("We use Node.js, as report.pdf says.", ["text"]),
    ],
)
def test_a_link_is_fetched_where_that_is_meant(page, service, web, typed, kinds):
    link = web.serve("/dam", Reply(samples.page()))
    bare = link.removeprefix("http://")
    text_box(page).fill(typed.format(article=samples.ARTICLE, link=link, bare=bare))
    expect(page.get_by_label("Fetch and read")).to_be_visible(visible="{link}" in typed)
    button(page, "Summarize").click()
    expect(sentences(page).first).to_be_visible()
    sources = calls.result_of(service, newest_job(service))["sources"]
    assert [source["format"] for source in sources] == kinds


def test_a_link_among_words_is_fetched_or_not_as_chosen(page, web):
    text_box(page).fill(f"{samples.ARTICLE}\n{web.url}/signature")
    page.get_by_label("Fetch and read the link").uncheck()
    button(page, "Summarize").click()
    expect(sentences(page).first).to_be_visible()
    assert not web.received


def test_a_bare_host_is_a_link(page):
    page.route("**/v1/jobs?wait=0", lambda route: route.abort())
    text_box(page).fill("news.example.test")
    with page.expect_request("**/v1/jobs?wait=0") as sent:
        button(page, "Summarize").click()
    assert sent.value.post_data_json["sources"] == [{"url": "https://news.example.test"}]


def test_text_beside_files_is_not_given_to_their_reader(page, service):
    text_box(page).fill("The ferry stops running in March.")
    choose(page, {"dam.pdf": samples.pdf()})
    button(page, "Options").click()
    page.get_by_label("File reader").select_option("pdfplumber")
    button(page, "Summarize").click()
    expect(sentences(page).first).to_be_visible()
    sources = calls.result_of(service, newest_job(service))["sources"]
    assert [source["read_by"] for source in sources] == ["pdfplumber", "text"]


@pytest.mark.parametrize("action", ["Summarize", "Try an example"])
def test_options_for_reading_files_do_not_stop_text(page, action):
    text_box(page).fill(samples.ARTICLE)
    button(page, "Options").click()
    page.get_by_label("File reader").select_option("ocr")
    page.get_by_label("Text column").fill("review")
    button(page, action).click()
    expect(highlights(page).first).to_be_visible()


def test_an_upload_shows_its_progress_and_can_be_canceled(page, service):
    slow_uploads(page)
    choose(page, {"slow.txt": samples.ARTICLE.encode() * 2000})
    button(page, "Summarize").click()
    expect(page.locator(".progress")).to_contain_text("%")
    button(page, "Cancel").click()
    expect(button(page, "Summarize")).to_be_visible()
    expect(button(page, "Remove slow.txt")).to_be_visible()
    assert "slow.txt" not in service.http.get("/v1/jobs").text


def test_a_running_job_survives_a_reload_and_can_be_canceled_and_run_again(page, web):
    release = threading.Event()
    url = web.serve("/held", lambda _: Reply(samples.page()) if release.wait(120) else None)
    text_box(page).fill(url)
    button(page, "Summarize").click()
    expect(page.locator(".progress")).to_contain_text("Fetching")
    page.reload()
    expect(page.locator(".progress")).to_contain_text("Fetching")
    assert_accessible(page)
    button(page, "Cancel").click()
    expect(page.locator("h1")).to_have_text("Canceled")
    release.set()
    button(page, "Try again").click()
    expect(page.locator("h1")).to_have_text("The dam opens")


def test_a_locked_office_file_asks_for_no_password(page):
    choose(page, {"locked.docx": compound({"EncryptionInfo": b"x", "EncryptedPackage": b"x"})})
    button(page, "Summarize").click()
    expect(page.locator("h1")).to_have_text("This file is locked")
    expect(page.get_by_label("Password")).to_be_hidden()
    expect(button(page, "Try again")).to_have_count(0)


def test_errors_say_what_to_do(page, web):
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_contain_text("Paste some text")
    text_box(page).fill(f"{web.url}/missing")
    page.context.set_offline(True)
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_contain_text("Check that Gistmill is running")
    page.context.set_offline(False)
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_contain_text("404")
    expect(page.get_by_text("copy its text")).to_be_visible()


def test_a_deleted_job_leaves_the_history(page, service):
    job = calls.submit(service, text=samples.ARTICLE, title="Short-lived")
    open_job(page, service, job)
    expect(page.get_by_role("link", name="Short-lived")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(page.get_by_role("link", name="Short-lived")).to_have_count(0)
    page.goto(f"/#job={job['id']}")
    expect(page.locator("h1")).to_have_text("This summary is gone")


def test_the_servers_own_methods_and_languages_are_offered(page):
    def offered(name):
        options = page.locator(f"[name={name}] option")
        return set(options.evaluate_all("options => options.map(option => option.value)"))

    assert offered("method") == set(get_args(Method))
    assert offered("reader") == set(get_args(Reader))
    assert offered("language") == {"", *LANGUAGES}
