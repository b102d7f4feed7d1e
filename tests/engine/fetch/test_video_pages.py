import json
import time
from ipaddress import ip_network

import pytest

from dev.loopback import LoopbackServer, Reply
from gistmill_engine import pipeline
from gistmill_engine.context import Context, HttpReply, Source
from gistmill_engine.fetch.video_pages import find_recording
from gistmill_engine.fetch.ytdlp import Extractor
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from tests import samples
from tests.reading import Watching
from tests.video_pages import CAPTIONS, player, stream

TRACK = '<source src="/talk.mp4"><track kind="captions" srclang="en" src="/talk.vtt">'


def document_at(url, context, **options):
    return pipeline.run([Source("talk", url=url)], Options(**options), context).documents[0]


def refusal_at(url, context):
    with pytest.raises(GistmillError) as raised:
        document_at(url, context)
    return raised.value


def paths(web):
    return [request.path for request in web.received]


def test_good_captions_are_used_and_nothing_else_is_fetched(web, context):
    web.serve("/talk.vtt", Reply(CAPTIONS.encode()))
    document = document_at(player(web, TRACK), context)
    assert (document.title, document.read_by) == ("The talk", "subtitles")
    assert document.times_of(0, len(samples.SENTENCES[0])) == (0, 4)
    assert paths(web) == ["/watch", "/talk.vtt"]


@pytest.mark.parametrize("segments", [[], ["-hls_segment_type", "fmp4"]], ids=["ts", "fmp4"])
def test_with_poor_captions_only_the_sound_is_downloaded(web, context, tmp_path, segments):
    web.serve("/talk.vtt", Reply(b"WEBVTT\n\n00:00.000 --> 00:01.000\n[Music]\n"))
    inside = TRACK.replace("/talk.mp4", stream(web, tmp_path, *segments))
    document = document_at(player(web, inside), context)
    assert "moon" in document.text.lower()
    assert (document.title, round(document.duration)) == ("The talk", 9)
    assert "/hls/picture.m3u8" not in paths(web)


def test_an_article_that_embeds_a_video_is_an_article(web, context):
    article = "".join(f"<p>{sentence}</p>" for sentence in samples.SENTENCES)
    assert document_at(player(web, TRACK, article), context).format == "html"
    assert paths(web) == ["/watch"]
    web.serve("/talk.vtt", Reply(CAPTIONS.encode()))
    declared = '<meta property="og:type" content="video.other">'
    assert document_at(player(web, TRACK, article, declared), context).format == "vtt"


@pytest.mark.parametrize(
    ("playlist", "cause"),
    [("", "live stream"), ('#EXT-X-KEY:METHOD=AES-128,URI="k"\n#EXT-X-ENDLIST\n', "encrypted")],
)
def test_a_stream_that_cannot_be_read_is_named(web, context, playlist, cause):
    listed = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n{playlist}#EXTINF:2,\na.ts\n"
    direct = web.serve("/now.m3u8", Reply(listed.encode()))
    for url in (direct, player(web, '<source src="/now.m3u8">')):
        assert cause in refusal_at(url, context).message
    assert "/a.ts" not in paths(web)


def test_a_page_whose_stream_is_private_is_not_summarized_in_its_place(web, context):
    web.serve("/list.m3u8", Reply(status=403))
    assert "private" in refusal_at(player(web, '<source src="/list.m3u8">'), context).message


def test_a_short_page_that_plays_nothing_after_all_is_an_article(web, context):
    assert document_at(player(web, ""), context).format == "html"


def test_a_video_that_loops_is_no_recording(web, context):
    page = b"<html><body><video muted loop src='/sea.mp4'></video><p>We make chairs of oak.</p>"
    url = web.serve("/watch", Reply(page))
    assert (document_at(url, context).format, paths(web)) == ("html", ["/watch"])


@pytest.mark.parametrize(
    ("title", "markup"),
    [
        ("The dam", '<meta property="og:audio" content="{}/talk.mp3">'),
        ("Episode 4: the dam", '<audio src="/talk.mp3"></audio><audio src="/talk.mp3"></audio>'),
        (
            "The dam",
            '<script type="application/ld+json">{{"@type": "PodcastEpisode", '
            '"associatedMedia": {{"contentUrl": "{}/talk.mp3"}}}}</script>',
        ),
    ],
)
def test_a_podcasts_page_gives_its_episode_and_not_its_notes(web, context, title, markup):
    notes = "".join(f"<p>{sentence}</p>" for sentence in samples.SENTENCES)
    page = f"<html><title>{title}</title><body>{markup.format(web.url)}{notes}</body></html>"
    # Subtitles stand in for the sound, which would take seconds to transcribe.
    web.serve("/talk.mp3", Reply(CAPTIONS.encode(), headers={"Content-Type": "audio/mpeg"}))
    document = document_at(web.serve("/4", Reply(page.encode())), context)
    assert (document.title, document.format) == (title, "vtt")


def test_a_playlist_is_refused(web, context):
    url = player(web, '<source src="/a.mp4">', '<video src="/b.mp4"></video>')
    assert "playlist" in refusal_at(url, context).message


@pytest.mark.parametrize("reference", ["{}/talk.mp4", "{}/list.m3u8", "/away.m3u8", "/pieces.m3u8"])
def test_every_request_is_guarded(web, context, reference):
    with LoopbackServer("127.0.0.2") as private:
        web.serve("/away.m3u8", Reply(status=302, headers={"Location": f"{private.url}/list.m3u8"}))
        pieces = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{private.url}/a.ts\n#EXT-X-ENDLIST"
        web.serve("/pieces.m3u8", Reply(pieces.encode()))
        strict = Watching(context, allow_networks=[ip_network("127.0.0.1/32")])
        url = player(web, f'<source src="{reference.format(private.url)}">', "")
        assert refusal_at(url, strict).code == "blocked_address"
        assert private.received == []


def test_yt_dlp_has_no_handler_but_ours(context):
    with Extractor(Source("talk"), context) as extractor:
        assert list(extractor._request_director.handlers) == ["_Guarded"]


class YouTube(Context):
    """Answers every request of yt-dlp's own extractor itself, so that none is sent."""

    def __init__(self, context, **player):
        super().__init__(context.settings, context.scratch())
        details = {"videoId": "aaaaaaaaaaa", "title": "The talk", "lengthSeconds": "32"}
        self.player = {"playabilityStatus": {"status": "OK"}, "videoDetails": details} | player

    def reply_to(self, request):
        if "/timedtext" in request.url:
            return HttpReply(200, [], CAPTIONS.encode() if "lang=en" in request.url else b"")
        answer = self.player if "/v1/player" in request.url else {"contents": {"none": 1}}
        return HttpReply(200, [], json.dumps(answer).encode())

    def recording(self):
        source = Source("talk", url="https://www.youtube.com/watch?v=aaaaaaaaaaa")
        return find_recording(source, Options(), self)


def sounds():
    return {
        "adaptiveFormats": [
            {
                "itag": 140,
                "url": f"http://127.0.0.1/sound-{language}?id=1",
                "mimeType": 'audio/mp4; codecs="mp4a.40.2"',
                "contentLength": str(15 * 2**20),
                "audioQuality": "AUDIO_QUALITY_MEDIUM",
                "audioTrack": {"id": f"{language}.4", "displayName": name},
            }
            for language, name in [("de", "German"), ("en", "English original")]
        ]
    }


def test_youtube_gives_the_pieces_of_the_original_sound_once_its_advertisement_is_over(context):
    start = {"adPlacementConfig": {"kind": "AD_PLACEMENT_KIND_START"}}
    advertisement = {"instreamVideoAdRenderer": {"skipOffsetMilliseconds": 5000}}
    placement = {"adPlacementRenderer": {"config": start, "renderer": advertisement}}
    asked = time.time()
    link = YouTube(context, streamingData=sounds(), adPlacements=[placement]).recording()
    assert [url.partition("?")[0][-8:] for url in (link.url, *link.pieces)] == ["sound-en"] * 2
    assert link.available_at >= asked + 5


def test_youtube_gives_the_captions_in_the_original_language(context):
    tracks = [
        {
            "baseUrl": f"http://127.0.0.1/timedtext?lang={code}",
            "vssId": f".{code}",
            "languageCode": code,
        }
        for code in ("de", "en")
    ]
    captions = {"playerCaptionsTracklistRenderer": {"captionTracks": tracks}}
    document = YouTube(context, streamingData=sounds(), captions=captions).recording()
    assert (document.title, document.read_by) == ("The talk", "subtitles")


@pytest.mark.parametrize(
    ("reason", "code", "cause"),
    [
        ("Private video. Sign in if you've been granted access", "fetch_failed", "is private"),
        ("Sign in to confirm you’re not a bot", "fetch_failed", "denies access to programs"),
        ("This live event will begin in 3 hours.", "unsupported_format", "live stream"),
        ("Video unavailable", "fetch_failed", "Video unavailable"),
        (None, "missing_program", "Deno"),
    ],
)
def test_youtubes_refusal_is_given_its_cause(context, monkeypatch, tmp_path, reason, code, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GistmillError) as raised:
        YouTube(context, playabilityStatus={"status": "ERROR", "reason": reason}).recording()
    assert (raised.value.code, cause in raised.value.message) == (code, True)
