import random

import pytest
from playwright.sync_api import expect

from dev.processes import ffmpeg, wait_until
from tests import calls, samples
from tests.page.actions import (
    assert_accessible,
    button,
    download,
    expire,
    made_again,
    open_job,
    sentences,
)

pytestmark = pytest.mark.xdist_group("page")


@pytest.fixture(scope="module")
def talk(service, tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    ffmpeg("-i", samples.JFK, "-t", 28, folder / "talk.wav")
    video = samples.video(folder / "talk.wav", folder / "talk.mp4")
    return calls.upload(service, "talk.mp4", video.read_bytes(), sentences=2)


@pytest.fixture(scope="module")
def lecture(service, tmp_path_factory):
    """Ten minutes on two topics. It has subtitles, and so needs no transcribing."""
    folder, shuffling = tmp_path_factory.mktemp("lecture"), random.Random(1)
    topics = [
        "river dam salmon turbine reservoir flood valley concrete spillway angler current bank",
        "bread flour oven yeast dough crust baker butter loaf kitchen recipe sugar",
    ]
    cues = ["WEBVTT"]
    for index in range(120):
        minute, second = divmod(5 * index, 60)
        words = shuffling.sample(topics[index // 60].split(), 4)
        line = "The {} and the {} are near the {} of the {}.".format(*words)
        cues.append(f"{minute:02}:{second:02}.000 --> {minute:02}:{second + 4:02}.000\n{line}")
    (folder / "cues.vtt").write_text("\n\n".join(cues))
    sound = ("-f", "lavfi", "-i", "sine=duration=600:sample_rate=8000")
    packing = ("-c:a", "aac", "-aac_coder", "fast", "-c:s", "mov_text", "-movflags", "faststart")
    ffmpeg(*sound, "-i", folder / "cues.vtt", *packing, folder / "lecture.mp4")
    content = (folder / "lecture.mp4").read_bytes()
    return calls.upload(service, "lecture.mp4", content, sentences=2, include="chapters")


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


def test_a_video_leaves_room_for_its_transcript_in_a_low_window(page, service, talk):
    page.set_viewport_size({"width": 1280, "height": 530})
    open_job(page, service, talk)
    button(page, "Options").click()
    sentences(page).first.click()
    expect(page.locator("mark[aria-current]")).to_be_in_viewport()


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


def test_the_reel_downloads_after_the_server_has_dropped_it(page, service, lecture):
    open_job(page, service, lecture)
    job = made_again(page, button(page, "Play the highlights").click, {"include": ["reel"]})
    wait_until(lambda: is_playing_past(page.locator(".reel video"), 0))
    expire(service, job)
    with page.expect_download() as saving:
        button(page, "Download the reel").click()
    assert saving.value.path().read_bytes()[4:8] == b"ftyp"


def test_a_chapter_on_the_timeline_plays_from_its_start(page, service, lecture):
    chapters = open_job(page, service, lecture)["chapters"]
    assert len(chapters) > 1
    marks, media = page.locator(".chapter-marks > span"), page.locator(".player :is(audio, video)")
    expect(marks).to_have_text([chapter["title"] for chapter in chapters])
    start = chapters[-1]["start_time"]
    timeline = page.locator(".chapter-marks").bounding_box()
    share = (marks.last.bounding_box()["x"] - timeline["x"]) / timeline["width"]
    assert share == pytest.approx(start / 600, abs=0.01)
    marks.last.click()
    wait_until(lambda: is_playing_past(media, start))
    assert media.evaluate("media => media.played.start(0)") == pytest.approx(start, abs=0.3)


def test_beside_a_document_a_recording_has_subtitles_but_no_reel(page, service, lecture):
    recording = service.http.get(f"/v1/jobs/{calls.ended(service, lecture)['id']}/media").content
    files = [("file", ("lecture.mp4", recording)), ("file", ("dam.pdf", samples.pdf()))]
    open_job(page, service, service.http.post("/v1/jobs", files=files).json())
    expect(button(page, "Play")).to_be_visible()
    expect(button(page, "Play the highlights")).to_have_count(0)
    assert "-->" in download(page, "Subtitles .srt")
    page.get_by_label("Source to show").select_option(index=1)
    assert samples.SENTENCES[0] in download(page, "Full text .txt")


@pytest.mark.parametrize(
    "cues",
    [
        "1\n00:00:01,000 --> 00:00:03,000\n",
        "WEBVTT\n\n00:01.000 --> 00:03.000\n",
        "0:00:01.000,0:00:03.000\n",
        "[Script Info]\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,",
    ],
    ids=["srt", "vtt", "sbv", "ass"],
)
def test_subtitles_have_times_but_no_reel(page, service, cues):
    open_job(page, service, calls.upload(service, "cues", f"{cues}The dam opened.\n".encode()))
    expect(page.locator(".sentences .place")).to_have_text("0:01")
    expect(button(page, "Play the highlights")).to_have_count(0)


def test_a_recording_keeps_the_language_of_its_transcript(page, service, lecture):
    open_job(page, service, lecture)
    button(page, "Options").click()
    expect(page.get_by_label("Language")).to_be_disabled()


def test_playing_carries_on_when_the_token_has_expired(page, service, lecture):
    addresses, held = [], []

    def expiring(route):
        """The first token opens the recording's beginning. Requests for the rest wait."""
        addresses.append(route.request.url)
        if len(addresses) == 1:
            route.fulfill(response=route.fetch(headers={"Range": "bytes=0-524287"}))
        elif route.request.url == addresses[0]:
            held.append(route)
        else:
            route.continue_()

    def is_playing_despite_refusals():
        while held:
            held.pop().continue_(url=f"{addresses[0]}0")
        return is_playing_past(media, 500.5)

    page.route("**/media?*", expiring)
    open_job(page, service, lecture)
    media = page.locator(".player :is(audio, video)")
    button(page, "Play").click()
    wait_until(lambda: is_playing_past(media, 0))
    page.get_by_label("Position in the recording").fill("500")
    wait_until(is_playing_despite_refusals)
    assert len(set(addresses)) == 2
    expect(page.locator(".player .problem")).to_be_empty()


def test_a_token_that_expired_before_loading_is_renewed(page, service, lecture):
    page.route("**/media?*", lambda route: route.continue_(url=f"{route.request.url}0"), times=1)
    open_job(page, service, lecture)
    media = page.locator(".player :is(audio, video)")
    expect(media).to_have_js_property("readyState", 4)
    expect(page.locator(".player .problem")).to_be_empty()
