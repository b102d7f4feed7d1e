"""Keeping a document's control characters from a terminal or a spreadsheet."""

import re

from gistmill_shared.schemas.results import unwrapped

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str) -> str:
    """With no control characters, which a terminal would obey."""
    return _CONTROLS.sub("\ufffd", unwrapped(text))


def harmless(text: str) -> str:
    """The same, with its lines and tabs."""
    return _CONTROLS.sub(lambda found: found[0] if found[0] in "\n\t" else "\ufffd", text)


def escaped(json: str) -> str:
    """JSON may hold some control characters as they are. Written out, they mean the same."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json)
