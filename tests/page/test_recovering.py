"""No work is lost, and every failure has a way out."""

import pytest
from playwright.sync_api import expect

from dev.loopback import Reply
from dev.processes import wait_until
from tests import calls, samples
from tests.page.actions import (
    assert_accessible,
    button,
    choose,
    drop,
    names_listed,
    newest_job,
    open_job,
    sentences,
    slow_uploads,
    text_box,
    wait_for_draft,
)
from tests.page.files import locked_pdf

pytestmark = pytest.mark.xdist_group("page")

NOTE = "The ferry stops running in March."


def files_holding(service, content):
    stored = (path for path in service.data_dir.rglob("*") if path.is_file())
    return [path for path in stored if path.stat().st_size == len(content)]


def test_a_pdf_unlocked_at_the_second_try_is_deleted_whole(page, service):
    content = locked_pdf("sesame")
    choose(page, {"twice.pdf": content})
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_have_text("twice.pdf needs a password.")
    assert_accessible(page)
    for password in ("wrong", "sesame"):
        expect(page.get_by_label("Password")).to_have_value("")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
    expect(sentences(page)).to_have_text([samples.SENTENCES[0]])
    assert len(files_holding(service, content)) == 1
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(text_box(page)).to_be_visible()
    assert "twice.pdf" not in names_listed(service.http)
    assert not files_holding(service, content)


@pytest.mark.parametrize("content", [locked_pdf("sesame"), bytes(range(256))], ids=["lock", "junk"])
def test_what_failed_comes_back_to_the_form_after_a_reload(page, service, content):
    text_box(page).fill(NOTE)
    choose(page, {"dam.pdf": samples.pdf(), "bad.pdf": content})
    page.get_by_label("Question").fill("salmon")
    button(page, "Summarize").click()
    expect(button(page, "Change and send again")).to_be_visible()
    failed = newest_job(service)
    page.reload()
    button(page, "Change and send again").click()
    expect(text_box(page)).to_have_value(NOTE)
    expect(page.get_by_label("Question")).to_have_value("salmon")
    button(page, "Remove bad.pdf").click()
    button(page, "Summarize").click()
    expect(page.get_by_text("2 sources", exact=True)).to_be_visible()
    assert service.http.get(f"/v1/jobs/{failed['id']}").status_code == 404


def test_a_damaged_file_saved_again_under_its_name_takes_its_place(page, tmp_path):
    file = tmp_path / "mended.pdf"
    file.write_bytes(samples.pdf()[:300])
    page.locator("[type=file]").set_input_files(file)
    button(page, "Summarize").click()
    expect(page.locator("h1")).to_have_text("The file is damaged")
    file.write_bytes(samples.pdf())
    button(page, "Change and send again").click()
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_contain_text("mended.pdf has changed")
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator(".files li")).to_have_text([f"mended.pdf{file.stat().st_size / 1e3:.3} kB"])
    button(page, "Summarize").click()
    expect(sentences(page).first).to_be_visible()


def test_two_files_with_one_name_are_both_kept_and_told_apart(page):
    drop(page, {"notes.txt": NOTE})
    drop(page, {"notes.txt": samples.SENTENCES[0]})
    expect(page.locator(".files li")).to_have_count(2)
    button(page, "Summarize").click()
    expect(page.locator(".sentences .place")).to_have_text(["1. notes.txt", "2. notes.txt"])


def test_two_files_with_one_title_go_by_their_names(page):
    choose(page, {"old.html": samples.page(), "new.html": samples.page()})
    button(page, "Summarize").click()
    expect(page.get_by_label("Source to show").locator("option")).to_have_text(
        ["old.html", "new.html"]
    )


def test_an_upload_stays_in_sight_and_what_is_dropped_meanwhile_is_kept(page, service):
    earlier = calls.submit(service, text=samples.ARTICLE)
    speed_up = slow_uploads(page)
    choose(page, {"long.txt": samples.ARTICLE.encode() * 2000})
    button(page, "Summarize").click()
    expect(page.locator(".progress")).to_contain_text("%")
    expect(text_box(page)).to_be_disabled()
    drop(page, {"late.txt": NOTE})
    expect(page.locator(".files bdi")).to_have_text(["long.txt"])
    open_job(page, service, earlier)
    page.get_by_role("link", name="Uploading").click()
    expect(button(page, "Cancel")).to_be_visible()
    expect(button(page, "Summarize")).to_have_count(0)
    speed_up()
    expect(page.locator("h1")).to_have_text("long.txt")
    page.get_by_role("link", name="New summary").click()
    expect(page.locator(".files bdi")).to_have_text(["late.txt"])


@pytest.mark.parametrize("is_changed", [False, True])
def test_a_lost_reply_makes_no_second_job(page, service, is_changed):
    def lose(route):
        route.fetch()
        route.abort()

    name = f"The reply was lost, and changed is {is_changed}."
    page.route("**/v1/jobs?wait=0", lose, times=1)
    text_box(page).fill(name)
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    wait_for_draft(page)
    page.reload()
    expect(text_box(page)).to_have_value(name)
    if is_changed:
        page.get_by_role("slider").press("Home")
    button(page, "Summarize").click()
    expect(sentences(page)).to_have_text([name])
    assert names_listed(service.http).count(name) == 1 + is_changed


def test_a_double_click_tries_again_once_in_place_of_the_failure(page, service, web):
    url = f"{web.url}/missing"
    job = calls.ended(service, calls.submit(service, url=url))
    page.goto(f"/#job={job['id']}")
    button(page, "Try again").evaluate("button => { button.click(); button.click(); }")
    expect(page).not_to_have_url(f"/#job={job['id']}")
    expect(button(page, "Try again")).to_be_enabled()
    assert names_listed(service.http).count(url) == 1


def test_each_tab_keeps_its_own_draft_and_a_closed_one_passes_it_on(page):
    text_box(page).fill("First.")
    other = page.context.new_page()
    other.goto("/")
    text_box(other).fill(NOTE)
    button(other, "Summarize").click()
    expect(sentences(other)).to_have_text([NOTE])
    page.reload()
    expect(text_box(page)).to_have_value("First.")
    page.close(run_before_unload=True)
    wait_until(lambda: other.evaluate("Object.keys(localStorage).join().includes('left:')"))
    third = other.context.new_page()
    third.goto("/")
    expect(text_box(third)).to_have_value("First.")


def test_an_option_that_does_not_suit_is_named_and_mended_in_place(page, service):
    job = calls.ended(service, calls.upload(service, "dam.pdf", samples.pdf(), reader="docx2txt"))
    page.goto(f"/#job={job['id']}")
    expect(page.get_by_role("alert")).to_contain_text("Reset “File reader”.")
    expect(page.get_by_role("alert")).not_to_contain_text("reader=")
    assert_accessible(page)
    page.get_by_label("File reader").select_option("auto")
    button(page, "Try again").click()
    expect(sentences(page).first).to_be_visible()


def test_a_refusal_unfolds_the_control_that_it_names(page):
    text_box(page).fill(samples.ARTICLE)
    button(page, "Options").click()
    page.get_by_label("Measure in").select_option("seconds")
    button(page, "Options").click()
    button(page, "Summarize").click()
    expect(page.get_by_role("alert")).to_contain_text("Use “Words” or “Sentences”.")
    expect(page.get_by_label("Measure in")).to_be_visible()


def test_a_setting_is_folded_away_for_the_operator(page, service, web):
    # The service may fetch from 127.0.0.0/8 alone, and refuses this without connecting.
    onward = Reply(status=302, headers={"Location": f"http://[::1]:{web.server_port}/"})
    text_box(page).fill(web.serve("/private", onward))
    button(page, "Summarize").click()
    expect(page.locator("h1")).to_have_text("That address is off limits")
    assert "GISTMILL" not in page.get_by_role("alert").inner_text()
    page.get_by_text("For whoever runs this server").click()
    assert "GISTMILL_ALLOW_NETWORKS" in page.get_by_role("alert").inner_text()


def test_after_a_failed_request_the_controls_match_the_summary_and_it_can_be_retried(page, service):
    page.route("**/v1/jobs?wait=1", lambda route: route.abort())
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, sentences=4))
    page.get_by_role("slider").press("Home")
    expect(button(page, "Try again")).to_be_visible()
    expect(page.locator(".length output")).to_have_text("4 sentences")
    expect(button(page, "Chapters")).to_be_visible()
    page.unroute("**/v1/jobs?wait=1")
    button(page, "Try again").click()
    expect(sentences(page)).to_have_count(1)
    page.route("**/v1/jobs?wait=1", lambda route: route.abort(), times=1)
    button(page, "Sentiment").click()
    button(page, "Try again").click()
    expect(page.get_by_text("Reads as")).to_be_visible()


def test_a_choice_that_was_refused_is_not_stored(page, service):
    open_job(page, service, calls.submit(service, text=samples.ARTICLE, min_score=0.5))
    page.get_by_label("Method").select_option("hybrid")
    expect(page.get_by_role("alert")).to_contain_text("“Minimum score”")
    expect(page.get_by_label("Measure in")).to_be_visible()
    assert "hybrid" not in page.evaluate("JSON.stringify(localStorage)")
