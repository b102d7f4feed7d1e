"""Web pages: the article, without the page around it."""

from pathlib import Path

import trafilatura

from gistmill_engine.builder import DocumentBuilder
from gistmill_engine.context import Context, Source
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    article = trafilatura.extract(file.read_bytes(), fast=True, include_comments=False)
    builder = DocumentBuilder()
    for paragraph in (article or "").splitlines():
        builder.add(paragraph)
    return builder.build(name=source.name, format="html", read_by="trafilatura")
