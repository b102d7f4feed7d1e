"""Opening a recording with ffmpeg, which may read that one file and nothing else."""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import ffmpeg

from gistmill_engine.media.language_labels import two_letter_code
from gistmill_engine.programs import output_of, require
from gistmill_shared.errors import GistmillError

# Every container that holds its own sound. Left out are those that name other files or
# addresses (concat, hls, dash, imf, sdp), and whatever of that kind ffmpeg gains later.
_CONTAINERS = """
    aa aac ac3 act adx aea aiff amr amrnb amrwb apc ape asf au av1 avi avr bink boa caf cavsvideo
    codec2 daud dhav dirac dnxhd dsf dss dts dtshd dv eac3 flac flv g722 g723_1 g729 gsm gxf h261
    h263 h264 hevc iamf iff ifv ilbc ircam ivf ivr lc3 live_flv loas lxf m4v matroska mlp mmf mov
    mp3 mpc mpc8 mpeg mpegts mpegvideo mxf nistsphere nsv nut nuv obu ogg oma osq pvf qcp qoa r3d rm
    rso shn siff sln smjpeg smk sox spdif swf tak truehd tta ty vc1 vivo voc vqf w64 wav wtv wv
    xwma yuv4mpegpipe
"""
_CONFINED = {"protocol_whitelist": "file", "format_whitelist": ",".join(_CONTAINERS.split())}
# These store no times, and ffmpeg's own go wrong where files of two sample rates were joined.
_UNCLOCKED = {"aac", "mp3"}
# These have one sample rate and one set of channels throughout.
_UNCHANGING = {"aiff", "au", "caf", "flac", "m4a", "mov", "mp4", "wav"}
_TEXT_SUBTITLES = {"ass", "mov_text", "ssa", "subrip", "text", "webvtt"}
_WEBM_CODECS = {"av1", "opus", "vorbis", "vp8", "vp9", "webvtt"}
# Browsers refuse video/quicktime and video/x-matroska, yet play most such files under these.
_SUBTYPES = {"m4a": "mp4", "mov": "mp4", "mkv": "webm", "mp3": "mpeg", "mpegts": "mp2t"}
_DEMUXER_COMPLAINT = re.compile(rb"^\[(mov|matroska|avi|wav|asf|ogg|flac)\b.*\] (?!Format)", re.M)


@dataclass(frozen=True)
class Track:
    index: int
    # As the file labels it, such as "eng".
    label: str

    @property
    def language(self) -> str | None:
        return two_letter_code(self.label)


@dataclass(frozen=True)
class Picture:
    index: int
    width: int
    height: int


@dataclass(frozen=True)
class Recording:
    file: Path
    name: str
    format: str
    duration: float | None
    # The one to listen to comes first.
    sounds: list[Track]
    picture: Picture | None
    subtitles: list[Track]

    @property
    def sound(self) -> Track:
        return self.sounds[0]

    def hearing(self, index: int | None) -> Self:
        """With that sound track first, if it is one."""
        return replace(self, sounds=sorted(self.sounds, key=lambda sound: sound.index != index))

    @property
    def media_type(self) -> str:
        return f"{'video' if self.picture else 'audio'}/{_SUBTYPES.get(self.format, self.format)}"

    def opened(self, **options: object) -> Any:
        """The file as an ffmpeg-python input."""
        # With no offset, an MPEG stream's clock starts with whichever track is being read.
        return ffmpeg.input(f"file:{self.file}", itsoffset="0.000001", **_CONFINED, **options)


def command(output: Any) -> list[str]:
    """The command line for an ffmpeg-python output."""
    require("ffmpeg", "Reading audio and video")
    return list(output.compile(["ffmpeg", "-nostdin", "-y", "-loglevel", "error"]))


def without_holes(recording: Recording, track: Any, rate: int, via: str) -> tuple[Any | None, Any]:
    """The sound, filled with silence so that a count of samples is a player's time.

    Before it comes a run that must first write to `via`, if one is needed. ffmpeg restarts its
    filters where a track changes format, as a broadcast does between 5.1 and stereo, and the
    filling would then start from zero again.
    """
    # The padding is for a stretch with no sound, since ffmpeg cannot read an empty stream.
    sound, first_run = track.filter("atrim", start=0).filter("apad", whole_dur=0.005), None
    if recording.format in _UNCLOCKED:
        return None, sound
    if recording.format not in _UNCHANGING:
        first_run = sound.output(via, format="nut", acodec="pcm_s16le", ar=rate, ac=2)
        sound = ffmpeg.input(via, format="nut", copyts=None)
    return first_run, sound.filter("aresample", first_pts=0, **{"async": 1})


def probe(file: Path, name: str, language: str | None = None) -> Recording:
    """Of several sound tracks it takes the one in `language`, or else the default."""
    found = _describe(file, name)
    streams = sorted(found["streams"], key=lambda stream: not stream["disposition"]["default"])
    sounds = [_track(stream) for stream in streams if stream.get("codec_type") == "audio"]
    if not sounds:
        raise GistmillError("no_audio", f"{name} has no sound track, so there is nothing to hear.")
    if language and len(sounds) > 1:
        sounds.sort(key=lambda sound: sound.language != language)
    pictures = [
        _picture(stream)
        for stream in streams
        if stream.get("width")
        and stream["codec_type"] == "video"
        and not stream["disposition"]["attached_pic"]
    ]
    subtitles = [
        _track(stream)
        for stream in streams
        if stream.get("codec_name") in _TEXT_SUBTITLES and not stream["disposition"]["forced"]
    ]
    return Recording(
        file=file,
        name=name,
        format=_format(found, bool(pictures)),
        duration=_duration(found["format"]),
        sounds=sounds,
        picture=next(iter(pictures), None),
        subtitles=subtitles,
    )


def measure(recording: Recording) -> float:
    """The length of a recording that states none, as a browser's does. It reads the whole file."""
    sound = recording.opened()[str(recording.sound.index)]
    copying = sound.output("-", format="null", c="copy", progress="pipe:1", stats_period=3600)
    times = re.findall(rb"out_time_us=(\d+)", output_of(command(copying)).stdout)
    return int(times[-1]) / 1e6 if times else 0


def _describe(file: Path, name: str) -> Any:
    require("ffprobe", "Reading audio and video")
    confined = [part for option, value in _CONFINED.items() for part in (f"-{option}", value)]
    shown = ["-loglevel", "error", "-of", "json", "-show_format", "-show_streams"]
    answer = output_of(["ffprobe", *confined, *shown, f"file:{file}"])
    if not answer.returncode:
        return json.loads(answer.stdout.decode(errors="replace"))
    if _DEMUXER_COMPLAINT.search(answer.stderr):
        raise damaged(name)
    raise GistmillError(
        "unsupported_format", f"{name} is not a document or a recording that can be read."
    )


def damaged(name: str) -> GistmillError:
    return GistmillError(
        "corrupt_file", f"{name} is damaged, cut short or protected. Save it again and resend it."
    )


def _duration(container: Any) -> float | None:
    stated, start = (float(container.get(key, 0)) for key in ("duration", "start_time"))
    # Matroska states the time at which it ends, and a live stream's clock may start anywhere.
    if container["format_name"].startswith("matroska") and stated > start > 0:
        return stated - start
    return stated or None


def _track(stream: Any) -> Track:
    return Track(stream["index"], stream.get("tags", {}).get("language", ""))


def _picture(stream: Any) -> Picture:
    """Its size as shown: a phone stores an upright video on its side, a DVD with narrow pixels."""
    across, down = map(int, stream.get("sample_aspect_ratio", "1:1").split(":"))
    width, height = stream["width"] * (across or 1) // (down or 1), stream["height"]
    if any(data.get("rotation", 0) % 180 for data in stream.get("side_data_list", [])):
        width, height = height, width
    return Picture(stream["index"], max(width, 1), max(height, 1))


def _format(found: Any, has_picture: bool) -> str:
    match found["format"]["format_name"].split(",")[0]:
        case "mov" if found["format"].get("tags", {}).get("major_brand", "").startswith("qt"):
            return "mov"
        case "mov":
            return "mp4" if has_picture else "m4a"
        case "matroska":
            codecs = {stream.get("codec_name") for stream in found["streams"]}
            return "webm" if codecs <= _WEBM_CODECS else "mkv"
        case other:
            return str(other)
