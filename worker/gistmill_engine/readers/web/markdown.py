"""Markdown: the text without its markup. Code and tables stay out of the summary."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.readers.passages import add_passages
from gistmill_engine.readers.runs import settled
from gistmill_engine.readers.web.markup import parse_html, passages_of
from gistmill_engine.readers.web.shown import keep_shown
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w-]* ?[:=].*\n(?:.*\n){0,200}?)(?:\1|\.\.\.) *\n")
_DETAIL = re.compile(r"^(title|author|date) ?[:=] *[\"']?(.+?)[\"']? ?$", re.MULTILINE)
# Markdown would run the lines of a transcript together.
_NEXT_SPEAKER = re.compile(r"\n(?=(<strong>)?[A-Z][\w .'-]{0,30}(</strong>)?:[ <])")
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    text = text_of(file, source).lstrip("\n")
    limits.check_length(len(text), source.name, context.settings)
    details = {}
    if front := _FRONT_MATTER.match(text):
        details, text = dict(_DETAIL.findall(front[2])), text[front.end() :]
    # Plain text with a little markup indents its paragraphs, where Markdown would see code.
    renderer = _renderer(indents_code="\n# " in f"\n{text}" or "\n## " in text)
    rendered = renderer.render(_FOOTNOTE_MARK.sub("", text))
    page = parse_html("<body>" + _NEXT_SPEAKER.sub("<br>", rendered), source.name)
    keep_shown(page)
    if (heading := page.find(".//h1")) is not None:
        details.setdefault("title", settled(heading.text_content()))
    builder = DocumentBuilder()
    add_passages(builder, passages_of(page), source.name, context)
    return builder.build(name=source.name, format="md", read_by="markdown-it", **details)


@cache
def _renderer(indents_code: bool) -> MarkdownIt:
    renderer = MarkdownIt().enable(["table", "strikethrough"])
    return renderer if indents_code else renderer.disable("code")
