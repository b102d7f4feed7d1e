"""Pictures of text: PNG, JPEG, and TIFF with any number of pages."""

from collections.abc import Iterator
from math import sqrt
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.ocr.scanner import MOST_PIXELS, Scan
from gistmill_engine.readers.pages.reading import read_pages
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
# Tesseract misreads the small letters of a screenshot unless it is enlarged.
_SMALL = 1600
# What a file says of its resolution is often made up, so its longer side is taken for a sheet's.
_SHEET_INCHES = 11

# The limit that applies is GISTMILL_MAX_PIXELS, which may be above Pillow's own.
Image.MAX_IMAGE_PIXELS = None


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    try:
        with Image.open(file, formats=_FORMATS) as image:
            # The further frames of other formats are previews or animation.
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
            scans = _scans(image, count, source.name, options, context)
            return read_pages(
                scans, count, {}, context, name=source.name, format=kind, read_by="tesseract"
            )
    except (OSError, SyntaxError, EOFError):
        message = f"{source.name} is a damaged or incomplete picture. Save or scan it again."
        raise GistmillError("corrupt_file", message) from None


def _scans(
    image: Image.Image, count: int, name: str, options: Options, context: Context
) -> Iterator[Scan]:
    for number, frame in zip(range(1, count + 1), ImageSequence.Iterator(image), strict=False):
        if frame.width * frame.height > context.settings.max_pixels:
            raise GistmillError(
                "too_large",
                f"{name} has over {context.settings.max_pixels:,} pixels. "
                "Scan it at 300 dpi, or raise GISTMILL_MAX_PIXELS.",
            )
        context.go_slow()
        picture = _resized(_in_grey(frame))
        dpi = max(max(picture.size) / _SHEET_INCHES, 150)
        yield Scan(number, picture, dpi, options.language)


def _in_grey(frame: Image.Image) -> Image.Image:
    frame.draft("L", frame.size)
    if frame.mode.startswith("I"):
        grey = frame.point(lambda tone: tone / 256).convert("L")
    elif frame.has_transparency_data:
        tones, opacity = frame.convert("RGBA").convert("LA").split()
        grey = Image.new("L", frame.size, 255)
        grey.paste(tones, mask=opacity)
        grey.info = frame.info
    else:
        grey = frame.convert("L")
    ImageOps.exif_transpose(grey, in_place=True)
    return grey


def _resized(picture: Image.Image) -> Image.Image:
    width, height = picture.size
    scale = min(
        2 if max(width, height) < _SMALL else 1,
        sqrt(MOST_PIXELS / (width * height)),
        # Tesseract takes no side longer than 32,767.
        32_000 / max(width, height),
    )
    return picture.resize((max(round(width * scale), 1), max(round(height * scale), 1)))
