import pytest
from playwright.sync_api import expect

from dev.processes import wait_until
from tests import calls, samples
from tests.page.visits import assert_accessible, button, download, open_job, sentences

pytestmark = pytest.mark.xdist_group("page")


@pytest.fixture(scope="module")
def talk(service, tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    samples.ffmpeg("-i", samples.JFK, "-t", 28, folder / "talk.wav")
    video = samples.video(folder / "talk.wav", folder / "talk.mp4")
    return calls.upload(service, "talk.mp4", video.read_bytes(), sentences=2)


def is_playing_past(media, seconds):
    return media.evaluate("(media, at) => !media.paused && media.currentTime > at", seconds)


def test_a_click_on_a_sentence_plays_its_moment(page, service, talk):
    result = open_job(page, service, talk)
    expect(page.locator(".moments span")).to_have_count(len(result["sentences"]))
    assert_accessible(page)
    start = result["sentences"][-1]["start_time"]
    video = page.locator(".player video")
    sentences(page).last.click()
    wait_until(lambda: is_playing_past(video, start))
    assert video.evaluate("video => video.played.start(0)") == pytest.approx(start, abs=0.3)
    assert "-->" in download(page, "Subtitles .srt")
    assert download(page, "Subtitles .vtt").startswith("WEBVTT")
    assert service.key not in service.logs()


def test_the_reel_plays_and_downloads(page, service, talk):
    result = open_job(page, service, talk)
    page.get_by_role("slider", name="Length").press("Home")
    expect(sentences(page)).to_have_count(1)
    button(page, "Play the highlights").click()
    reel = page.locator(".reel video")
    wait_until(lambda: is_playing_past(reel, 0))
    assert reel.evaluate("reel => reel.duration") < result["sources"][0]["duration"] - 1
    with page.expect_download() as saving:
        button(page, "Download the reel").click()
    assert saving.value.suggested_filename == "talk highlights.mp4"
    assert saving.value.path().read_bytes()[4:8] == b"ftyp"
