"""From pages of lines to a Document, whichever program found the lines."""

from collections.abc import Iterable, Mapping

from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.printed.layout.front import title_and_author
from gistmill_engine.readers.printed.layout.furniture import without_furniture
from gistmill_engine.readers.printed.layout.joining import joined_up
from gistmill_engine.readers.printed.layout.lines import Page
from gistmill_engine.readers.printed.layout.paragraphs import Paragraph, paragraphs_of
from gistmill_engine.readers.printed.layout.roles import assign_roles, body_of
from gistmill_engine.readers.printed.layout.vocabulary import DocumentWords
from gistmill_shared.schemas.documents import Document


def lay_out(pages: Iterable[Page], metadata: Mapping[str, str], **details: object) -> Document:
    # The paragraphs are freed before the text is joined, which lowers the peak of a long file.
    builder = DocumentBuilder()
    title, author = _add(builder, joined_up(paragraphs_of(without_furniture(pages))), metadata)
    return builder.build(title=title, author=author, **details)


def _add(
    builder: DocumentBuilder, paragraphs: list[Paragraph], metadata: Mapping[str, str]
) -> tuple[str | None, str | None]:
    """Returns the title and the author."""
    vocabulary = DocumentWords(
        text for p in paragraphs for text in (p.text, *(later for _, later in p.rest))
    )
    for paragraph in paragraphs:
        paragraph.text = vocabulary.settle(paragraph.text)
    body = body_of(paragraphs)
    assign_roles(paragraphs, body)
    title, author = title_and_author(paragraphs, body, metadata)
    sizes = {round(paragraph.size) for paragraph in paragraphs if paragraph.kind == "heading"}
    levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 1)}
    page = 0
    for paragraph in paragraphs:
        if paragraph.page != page:
            builder.start_page(paragraph.page)
        parts, length, page = [paragraph.text], 0, paragraph.last_page
        for number, later in paragraph.rest:
            # As long as the builder will make it, which collapses white space.
            length += len(" ".join(parts[-1].split())) + parts[-1].endswith(" ")
            builder.start_page(number, length)
            parts.append(vocabulary.settle(later))
        builder.add("".join(parts), paragraph.kind, level=levels.get(round(paragraph.size)))
    return title, author
