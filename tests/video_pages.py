"""Pages that play a recording, for a server on loopback."""

from dev.loopback import Reply
from dev.processes import ffmpeg
from tests import samples

CAPTIONS = "WEBVTT\n\n" + "".join(
    f"00:{4 * at:02}.000 --> 00:{4 * at + 4:02}.000\n{text}\n\n"
    for at, text in enumerate(samples.SENTENCES)
)


def player(web, inside, around="<p>A talk from the spring meeting of the board.</p>", head=""):
    page = f"<!doctype html><html><head><title>The talk</title>{head}</head><body>"
    page += f"<h1>The talk</h1><video>{inside}</video>{around}</body></html>"
    return web.serve("/watch", Reply(page.encode(), headers={"Content-Type": "text/html"}))


def stream(web, folder, *more):
    """Nine seconds of speech in HLS, whose master list also offers a picture that is not there."""
    cut = ["-t", 9, "-c:a", "aac", "-hls_time", 2, "-hls_playlist_type", "vod", *more]
    ffmpeg("-i", samples.JFK, *cut, folder / "sound.m3u8")
    for file in folder.iterdir():
        web.serve(f"/hls/{file.name}", Reply(file.read_bytes()))
    master = (
        '#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=64000,CODECS="mp4a.40.2"\nsound.m3u8\n'
        '#EXT-X-STREAM-INF:BANDWIDTH=900000,CODECS="avc1.4d401f,mp4a.40.2",RESOLUTION=640x360\n'
        "picture.m3u8\n"
    )
    return web.serve("/hls/master.m3u8", Reply(master.encode()))
