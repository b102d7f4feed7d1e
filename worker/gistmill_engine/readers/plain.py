"""Plain text files."""

import re
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.text.blocks import find_blocks, heading_levels
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

# A conversation shows itself this early: by an address, a date in figures, or a line that quotes.
_HEAD = 3000
_MAY_BE_CONVERSATION = lazy(
    # It opens with the marks alone, which are found many times faster.
    r"[@>:/.-](?:(?<=@)|(?<=\n>)|(?<=Subject:)|(?<=\d:)\d\d|(?<=\d[/.-]) ?\d\d?[/.-])"
)
# As filings have it, under the page's number, and often in the middle of a sentence.
_PAGE_BREAK = lazy(r"^(?: *(?:Page )?-? ?\d{1,3} ?-?\s{1,200}^)? *<PAGE>[ \d]*$", re.MULTILINE)


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    # Submitted text, which comes here too, has no need of the detector of character sets.
    from gistmill_engine.readers.decoding import text_of

    return read_plain(text_of(file, source), source, context)


def read_plain(text: str, source: Source, context: Context) -> Document:
    limits.check_length(len(text), source.name, context.settings)
    if "<PAGE>" in text:
        text = _PAGE_BREAK.sub("\n", text)
    return plain_document(text, source.name, "txt")


def plain_document(text: str, name: str, format: str) -> Document:
    if _MAY_BE_CONVERSATION.search(text, 0, _HEAD):
        from gistmill_engine.readers.mail.pasted import read_conversation

        if conversation := read_conversation(text, name, format, _HEAD):
            return conversation
    blocks = find_blocks(text)
    levels = heading_levels(text, blocks)
    # Not validated, which spares a command that starts cold the building of a validator.
    return Document.model_construct(
        name=name, format=format, read_by="text", text=text, blocks=blocks, heading_levels=levels
    )
