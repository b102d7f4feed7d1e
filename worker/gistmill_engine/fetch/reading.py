"""What a link gives: a file, an article, or the recording that its page is there to play."""

import json
import re
from dataclasses import replace

from gistmill_engine.context import Context, Link, Source
from gistmill_engine.fetch.links import fetch, is_video_site
from gistmill_engine.readers import read_file
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_LARGEST_PAGE = 8 * 2**20
_STREAM = re.compile(rb"(\xef\xbb\xbf)?\s*(#EXTM3U|(<\?xml[^>]*>\s*)?<MPD\b)")
# A video that loops is a decoration.
_PLAYS = re.compile(
    rb"<(video|audio)\b(?![^<>]*\sloop\b)|og:(video|audio)|twitter:player|/embed/|VideoObject", re.I
)
# In lower case. As one pattern, they would take as long to look for as the page takes to parse.
_RECORDING_SIGNS = (
    re.compile(rb"""<meta(?=[^>]{0,200}og:type)[^>]{0,200}["'](video|music)[."']"""),
    re.compile(rb'"podcastepisode"'),
    re.compile(rb"""og:audio["']"""),
)
# An article may have a player too, which reads it aloud.
_EPISODE = re.compile(r"podcast|\bepisodes?\b|\bep\.? ?\d", re.IGNORECASE)
# Where an episode's description names its file, which yt-dlp does not look at.
_EPISODE_FILE = re.compile(
    rb'"(?:associatedMedia|audio)"\s*:[^}]{0,500}"contentUrl"\s*:\s*"(http[^"]+)"'
)
# More prose than a player's caption has, and than a recording's own description does.
_ARTICLE_CHARACTERS, _LONG_ARTICLE_CHARACTERS = 300, 6000


def read_link(source: Source, options: Options, context: Context) -> tuple[Source, Document]:
    """The source with its file, and what it says."""
    if source.link and source.link.note:
        return _read_sound(source, options, context)
    if is_video_site(source.url or "") and not source.file:
        return _read_recording(source, options, context)
    source = fetch(source, context)
    assert source.file
    page = source.file.read_bytes() if source.file.stat().st_size < _LARGEST_PAGE else b""
    if _STREAM.match(page):
        return _read_recording(source, options, context)
    is_page = b"<" in page[:1000] and b"\0" not in page[:1000] and options.reader == "auto"
    try:
        article = read_file(source, options, context)
    except GistmillError as error:
        if not (is_page and error.code == "no_text" and _PLAYS.search(page)):
            raise
        return _read_recording(source, options, context, or_else=error)
    prose = sum(block.end - block.start for block in article.blocks if block.kind == "paragraph")
    if not is_page or article.format != "html" or prose > _LONG_ARTICLE_CHARACTERS:
        return source, article
    if b'"PodcastEpisode"' in page and (file := _EPISODE_FILE.search(page)):
        note = article.model_dump_json(include={"title", "author", "date"})
        link = Link(file[1].decode(errors="replace").replace("\\/", "/"), note=note)
        return _read_sound(replace(source, file=None, link=link), options, context)
    lowered = page.lower()
    if (
        any(sign.search(lowered) for sign in _RECORDING_SIGNS)
        or (b"<audio" in page and _EPISODE.search(f"{source.url} {article.title}"))
        or (prose < _ARTICLE_CHARACTERS and _PLAYS.search(page))
    ):
        return _read_recording(source, options, context, or_else=article)
    return source, article


def _read_recording(
    source: Source,
    options: Options,
    context: Context,
    or_else: Document | GistmillError | None = None,
) -> tuple[Source, Document]:
    """`or_else` is the outcome if the page turns out to play nothing."""
    from gistmill_engine.fetch.video_pages import find_recording

    context.progress("fetching", 0)
    found = find_recording(source, options, context)
    if isinstance(found, Document):
        return source, _described(found, source)
    if found:
        return _read_sound(replace(source, file=None, link=found), options, context)
    if isinstance(or_else, Document):
        return source, or_else
    raise or_else or GistmillError("no_audio", f"No recording was found at {source.name}.")


def _read_sound(source: Source, options: Options, context: Context) -> tuple[Source, Document]:
    """Its link's note has what the page said of it."""
    source = fetch(source, context)
    assert source.link
    document = read_file(source, options, context)
    return source, _described(document.model_copy(update=json.loads(source.link.note)), source)


def _described(document: Document, source: Source) -> Document:
    document.title = source.title or document.title
    return document
