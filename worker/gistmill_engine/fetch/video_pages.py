"""The recording that a page plays: its own captions if they are good, or else its sound."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import Any
from urllib.parse import urljoin

from yt_dlp.networking import Request
from yt_dlp.utils import UnsupportedError, YoutubeDLError

from gistmill_engine.context import Context, Link, Source
from gistmill_engine.fetch.ytdlp import Extractor
from gistmill_engine.media.audio import refuse_if_too_long
from gistmill_engine.readers.captions.subtitles import is_subtitles, read_subtitles
from gistmill_engine.readers.decoding import decode
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options

Info = dict[str, Any]

_MOST_HANDOVERS = 5
# A page may have one recording in a player for each size of screen.
_MOST_PLAYERS = 3
_PRIVATE = re.compile(
    r"private|log ?in|sign ?in|members|password|registered users|Error 40[13]", re.I
)
# Captions that translate a few signs, or stop early, are no transcript.
_LEAST_COVERAGE, _FEWEST_WORDS = 0.5, 10


def find_recording(source: Source, options: Options, context: Context) -> Document | Link | None:
    """None if the page plays nothing."""
    with Extractor(source, context) as extractor:
        try:
            info = _one_recording(extractor, source)
            if info is None:
                return None
            refuse_if_too_long(source.name, info.get("duration") or 0, context)
            details = _details(info)
            needs_sound = "reel" in options.include or options.speech_engine != "auto"
            if not needs_sound and (captions := _captions(extractor, info, source, options)):
                return captions.model_copy(update=details | {"read_with": options.reading()})
            chosen = extractor.process_ie_result(info, download=False)
            first, *pieces = _pieces(extractor, chosen, source.name)
        except YoutubeDLError as error:
            if not isinstance(error.__context__, UnsupportedError):
                raise _explained(str(error), extractor, source.name) from error
            # A stream that could not be fetched is only warned of, and the page called unsupported.
            if lost := [own for own in extractor.warnings if "Failed to download" in own]:
                raise _explained(lost[0], extractor, source.name) from error
            return None
        headers = {name: str(value) for name, value in chosen.get("http_headers", {}).items()}
        if cookie := extractor.cookiejar.get_cookie_header(first):
            headers["Cookie"] = cookie
        note, available_at = json.dumps(details), chosen.get("available_at") or 0
        return Link(first, headers, note, pieces=tuple(pieces), available_at=available_at)


def _one_recording(extractor: Extractor, source: Source) -> Info | None:
    """Followed a step at a time, so that a playlist is refused before its entries are fetched."""
    info: Info = {"_type": "url", "url": source.link.url if source.link else source.url}
    for _ in range(_MOST_HANDOVERS):
        kind = info.get("_type", "video")
        if kind in ("url", "url_transparent"):
            info = extractor.extract_info(
                info["url"], download=False, ie_key=info.get("ie_key"), process=False
            )
        elif kind != "video":
            entries = list(islice(info["entries"], _MOST_PLAYERS + 1))
            if len(entries) > _MOST_PLAYERS or len(set(map(_address, entries))) > 1:
                message = f"{source.name} is a playlist. Send the link of each recording in it."
                raise GistmillError("unsupported_format", message)
            if not entries:
                return None
            shared = {name: info[name] for name in ("extractor", "extractor_key") if name in info}
            info = shared | entries[0]
        elif info.get("is_live") or info.get("live_status") in ("is_live", "is_upcoming"):
            raise _live(source.name)
        else:
            return info
    return None


def _address(entry: Info) -> str:
    return str((entry.get("formats") or [entry])[0].get("url"))


def _details(info: Info) -> dict[str, str]:
    title = str(info.get("title") or "")
    # yt-dlp numbers the players of a page, even if there is only one.
    title = title.removesuffix(" (1)") if info.get("extractor", "").lower() == "html5" else title
    day = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", str(info.get("upload_date")))
    found = {"title": title, "author": info.get("uploader"), "date": day and "-".join(day.groups())}
    return {name: storable(" ".join(str(own).split())[:2000]) for name, own in found.items() if own}


def _captions(
    extractor: Extractor, info: Info, source: Source, options: Options
) -> Document | None:
    """Only those that a person made, in the language that is spoken."""
    tracks: dict[str, list[Info]] = dict(info.get("subtitles") or {})
    tracks.pop("live_chat", None)
    # The others are dubbed.
    sounds = [own for own in info.get("formats", ()) if own.get("language")]
    original = max(sounds, key=lambda own: own.get("language_preference") or 0, default=info)
    spoken = options.language or info.get("language") or original.get("language")
    # Where it is not known, several languages mean that most are translations.
    if not spoken and len({code[:2] for code in tracks}) > 1:
        return None
    for code, forms in tracks.items():
        if spoken and code[:2].lower() != spoken[:2].lower():
            continue
        for form in forms:
            if form.get("ext") not in (None, "vtt", "srt") or "m3u8" in form.get("protocol", ""):
                continue
            with suppress(YoutubeDLError):
                text = form.get("data") or decode(extractor.urlopen(form["url"]).read()) or ""
                captions = read_subtitles(text, source.name) if is_subtitles(text) else None
                if captions and _says_it_all(captions, info.get("duration") or 0):
                    return captions
    return None


def _says_it_all(captions: Document, duration: float) -> bool:
    spoken = sum(cue.end_time - cue.start_time for cue in captions.cues)
    words = max(len(captions.text.split()), len(captions.text.encode()) // 8)
    whole = max(duration, captions.duration or 0)
    return words >= _FEWEST_WORDS and spoken >= _LEAST_COVERAGE * whole


def _pieces(extractor: Extractor, chosen: Info, name: str) -> list[str]:
    protocol = chosen.get("protocol") or "https"
    if protocol in ("http", "https"):
        return [chosen["url"]]
    if protocol == "http_dash_segments" and isinstance(chosen.get("fragments"), Sequence):
        base = chosen.get("fragment_base_url", "")
        return [own.get("url") or urljoin(base, own["path"]) for own in chosen["fragments"]]
    if not protocol.startswith("m3u8"):
        message = f"{name} is streamed by {protocol}, which cannot be read. Send the file."
        raise GistmillError("unsupported_format", message)
    with extractor.urlopen(Request(chosen["url"], headers=chosen.get("http_headers"))) as response:
        playlist, base = response.read().decode(errors="replace"), response.url
    if "#EXT-X-ENDLIST" not in playlist and "#EXT-X-PLAYLIST-TYPE:VOD" not in playlist:
        raise _live(name)
    if re.search(r"#EXT-X-KEY:(?!METHOD=NONE)", playlist):
        raise GistmillError("unsupported_format", f"{name} is encrypted. Send the file.")
    listed = re.findall(
        r'^(?:#EXT-X-MAP:.*URI="([^"]+)".*|([^#\s]\S*))\s*$', playlist, re.MULTILINE
    )
    # Ranges of one file name it again and again.
    pieces = [url for url, _ in groupby(urljoin(base, start or piece) for start, piece in listed)]
    if not pieces:
        raise GistmillError("no_audio", f"The stream of {name} is empty.")
    return pieces


def _live(name: str) -> GistmillError:
    return GistmillError(
        "unsupported_format", f"{name} is a live stream. Send it once it has ended."
    )


def _explained(complaint: str, extractor: Extractor, name: str) -> GistmillError:
    said = re.sub(r"^(ERROR: )?(\[[^\]]*\] )?([\w-]+: )?", "", complaint).partition("\n")[0]
    said = re.split(r"[.;] (?:Use --|See |please report)", said)[0].rstrip(". ")[:200]
    if extractor.failures:
        return extractor.failures[-1]
    if re.search(r"live event|premieres in", said, re.IGNORECASE):
        return _live(name)
    if "not a bot" in said:
        message = f"The site of {name} denies access to programs. Download it and send the file."
        return GistmillError("fetch_failed", message)
    if _PRIVATE.search(said):
        message = f"{name} is private, or needs a login ({said}). Download it and send the file."
        return GistmillError("fetch_failed", message)
    # It warns of a missing runtime whatever else is wrong.
    if "format" in said and any("JavaScript runtime" in own for own in extractor.warnings):
        return GistmillError("missing_program", f"{name} needs a JavaScript runtime: install Deno.")
    return GistmillError("fetch_failed", f"Could not get the recording of {name}: {said}.")
