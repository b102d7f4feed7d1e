import pytest
from playwright.sync_api import expect

from dev.processes import ffmpeg, wait_until
from tests import calls, samples
from tests.page.actions import (
    assert_accessible,
    button,
    choose,
    copied,
    download,
    newest_job,
    open_job,
)

pytestmark = pytest.mark.xdist_group("page")


def test_a_speaker_is_renamed_by_a_click_everywhere_at_once(page, service):
    cues = [
        f"00:{5 * index:02}.000 --> 00:{5 * index + 4:02}.000\n<v Voice {index % 2 + 1}>{sentence}"
        for index, sentence in enumerate(samples.SENTENCES)
    ]
    content = "\n\n".join(["WEBVTT", *cues]).encode()
    open_job(page, service, calls.upload(service, "call.vtt", content, method="lead", sentences=1))
    page.get_by_role("slider").press("ArrowRight")
    places = page.locator(".sentences .place:last-child")
    expect(places).to_have_text(["Voice 1", "Voice 2"])
    assert_accessible(page)
    for where, before, after in ((".sheet", "Voice 2", "<Ben>"), (".legend", "Voice 1", "Ana")):
        page.locator(where).get_by_label(f"Rename {before}").first.click()
        page.keyboard.type(after)
        page.keyboard.press("Enter")
        expect(button(page, f"Rename {after}")).to_have_count(5)
    expect(places).to_have_text(["Ana", "<Ben>"])
    assert copied(page, "With citations").endswith("(0:05, <Ben>)")
    assert "<v Ana>" in download(page, "Subtitles .vtt")


def test_a_recordings_speakers_are_on_its_timeline_and_renaming_keeps_the_moment(
    page, service, tmp_path
):
    ffmpeg("-i", samples.JFK, "-t", 9, sound := tmp_path / "talk.wav")
    choose(page, {"talk.wav": sound.read_bytes()})
    button(page, "Options").click()
    page.get_by_label("Speakers").select_option("1")
    page.get_by_label("Names and terms spoken").fill("Rice, Houston")
    button(page, "Summarize").click()
    expect(page.locator(".turns span")).to_have_attribute("title", "Speaker 1")
    chosen = {"speakers": 1, "vocabulary": ["Rice", "Houston"]}
    assert chosen.items() <= newest_job(service)["options"].items()
    page.get_by_label("Position in the recording").fill("5")
    button(page, "Rename Speaker 1").first.click()
    page.keyboard.type("Kennedy")
    page.keyboard.press("Enter")
    expect(page.locator(".turns span")).to_have_attribute("title", "Kennedy")
    wait_until(lambda: page.locator(".player audio").evaluate("audio => audio.currentTime") == 5)
