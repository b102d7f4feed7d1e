"""Which of the lines that could be a document's title is one."""

import re

from gistmill_engine.patterns import lazy
from gistmill_shared.schemas.documents import Document

# What programs write into a file when nobody gave it a title.
_MADE_UP = lazy(
    r"\.(?:docx?|rtf|odt|pdf|pptx?|xlsx?|txt|tex|dvi|e?ps|indd|qx[dp]|html?|fm|wpd|pmd|p65|cdr|pub)$"
    r"|^Microsoft \w+ - "
    r"|^(?:untitled|unknown|no title)(?: title| document)?\W*\d*$|^(?:word )?document ?\d*$"
    r"|^PowerPoint |^Slide \d+$|^title$",
    re.IGNORECASE,
)
_ADDRESS = lazy(r"\W*(?:https?://|www\.)\S+$|\S+@\S+$")
_WORD = lazy(r"[^\W\d_]{3}|[\u0900-\u0dff\u3040-\ud7af]{2}")
_FIGURE = lazy(r"[~≈<>+−-]?(?:[$£€¥₹]\d|[\d.,]+ ?(?:[%×]|x\b|[mb]illion|percent))")
# A cover may have this much above its title.
_OPENING_CHARACTERS = 600


def could_be_title(text: str) -> bool:
    """Not a figure such as "40%" or "$2.5 million", an address, a row of data or a file's name."""
    if _ADDRESS.match(text) or _MADE_UP.search(text) or text.count(" | ") > 1:
        return False
    is_figure = text.count(" ") < 2 and _FIGURE.match(text)
    return bool(_WORD.search(text)) and not is_figure


def with_title(document: Document, styled: str | None) -> Document:
    """A title that the first page shows counts for more than one stored, often by a template."""
    shown = " ".join((styled or "").split())
    if could_be_title(shown) and shown[:40] in " ".join(
        document.text[:_OPENING_CHARACTERS].split()
    ):
        document.title = shown
    return document
