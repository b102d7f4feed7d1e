"""Markdown: the text without its markup. Code and tables stay out of the summary."""

import html
import re
from pathlib import Path

import pyromark

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.readers.passages import add_passages
from gistmill_engine.readers.runs import settled
from gistmill_engine.readers.web.markup import parse_html, passages_of
from gistmill_engine.readers.web.shown import keep_shown
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_FRONT_MATTER = lazy(r"(---|\+\+\+) *\n(\w[\w-]* ?[:=].*\n(?:.*\n){0,200}?)(?:\1|\.\.\.) *\n")
_DETAIL = lazy(r"^(title|author|date) ?[:=] *[\"']?(.+?)[\"']? ?$", re.MULTILINE)
# Markdown would run the lines of a transcript together.
_NEXT_SPEAKER = lazy(r"\n(?=(<strong>)?[A-Z][\w .'-]{0,30}(</strong>)?:[ <])")
_FOOTNOTE_MARK = lazy(r"\[\^[\w-]+\]:?")
_LONE_TILDE = lazy(r"~(?<![~\\]~)(?!~)")
_CODE_BLOCK = lazy(r"<pre><code>([^<]*)</code></pre>")
_SURELY_MARKDOWN = ("\n# ", "\n## ", "```", "~~~\n")
_EXTENSIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    text = text_of(file, source).lstrip("\n")
    limits.check_length(len(text), source.name, context.settings)
    details = {}
    if front := _FRONT_MATTER.match(text):
        details, text = dict(_DETAIL.findall(front[2])), text[front.end() :]
    rendered = _rendered(_FOOTNOTE_MARK.sub("", text))
    # Plain text with a little markup indents its paragraphs, where Markdown would see code.
    if not (text.startswith("# ") or any(mark in text for mark in _SURELY_MARKDOWN)):
        rendered = _CODE_BLOCK.sub(_as_prose, rendered)
    page = parse_html("<body>" + _NEXT_SPEAKER.sub("<br>", rendered), source.name)
    keep_shown(page)
    if (heading := page.find(".//h1")) is not None:
        details.setdefault("title", settled(heading.text_content()))
    builder = DocumentBuilder()
    add_passages(builder, passages_of(page), source.name, context)
    return builder.build(name=source.name, format="md", read_by="pyromark", **details)


def _rendered(text: str) -> str:
    """A lone tilde means "about". The parser would strike out whatever lies between two."""
    escaped = _LONE_TILDE.sub("&#126;", text)
    return pyromark.html(escaped, options=_EXTENSIONS).replace("&amp;#126;", "~")


def _as_prose(code: re.Match[str]) -> str:
    return _rendered("\n".join(map(str.lstrip, html.unescape(code[1]).split("\n"))))
