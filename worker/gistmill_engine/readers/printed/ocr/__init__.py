"""Reading pictures of pages with Tesseract. A PDF with no scan imports only this much of it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image

# An A3 sheet at 300 dpi. More only slows Tesseract down.
MOST_PIXELS, FINEST_DPI = 18_000_000, 300
# Tesseract takes none longer than 32,767.
LONGEST_SIDE = 32_000


@dataclass(frozen=True)
class Scan:
    number: int
    picture: "Image.Image"
    dpi: float
    # The language that the page is known or thought to be in.
    language: str | None
    # Known from a text layer that is garbage. Any other page may be a mere picture.
    has_writing: bool = False
