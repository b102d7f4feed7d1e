"""Finding the blocks of plain text."""

import re

from gistmill_shared.schemas.documents import Block

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")


def find_blocks(text: str) -> list[Block]:
    return [Block(*paragraph.span()) for paragraph in _PARAGRAPH.finditer(text)]
