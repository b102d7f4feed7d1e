"""Pictures of text: photographs, screenshots, and TIFF with any number of pages."""

from math import sqrt
from pathlib import Path

from PIL import Image, ImageOps

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.damage import raise_if_system_failure
from gistmill_engine.readers.printed.layout.losses import Loss, too_many_pixels
from gistmill_engine.readers.printed.ocr import LONGEST_SIDE, MOST_PIXELS, Scan
from gistmill_engine.readers.printed.reading import read_pages
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "AVIF", "GIF", "BMP")
_DAMAGE = (OSError, SyntaxError, EOFError, ValueError, TypeError)
_DAMAGED = "The picture is damaged or incomplete. Save or scan it again."
# Tesseract misreads the small letters of a screenshot unless it is enlarged.
_SMALL = 1600
# What a file says of its resolution is often made up, so its longer side is taken for a sheet's.
_SHEET_INCHES = 11
# The warning is raised where a host has made errors of warnings.
_BOMB = (Image.DecompressionBombError, Image.DecompressionBombWarning)
_TOO_LARGE = "The picture has too many pixels. Shrink it, or raise PIL.Image.MAX_IMAGE_PIXELS."


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    name = source.name
    if context.owns_process:
        # The limit that applies is GISTMILL_MAX_PIXELS, which may be above Pillow's own.
        Image.MAX_IMAGE_PIXELS = None
    try:
        image = Image.open(file, formats=_FORMATS)
    except _BOMB as error:
        raise GistmillError("too_large", f"{name} could not be read. {_TOO_LARGE}") from error
    except _DAMAGE as error:
        raise_if_system_failure(error)
        raise GistmillError("corrupt_file", f"{name} could not be read. {_DAMAGED}") from error
    with image:
        count = _page_count(image)
        kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        scans = (_scan(image, index, options, context) for index in range(count))
        return read_pages(scans, count, {}, source, context, format=kind, read_by="tesseract")


def _page_count(image: Image.Image) -> int:
    """The further frames of other formats than TIFF are previews or animation."""
    try:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    except _DAMAGE as error:
        raise_if_system_failure(error)
        return image.tell() + 1


def _scan(image: Image.Image, index: int, options: Options, context: Context) -> Scan | Loss:
    try:
        image.seek(index)
        if image.width * image.height > context.settings.max_pixels:
            return too_many_pixels(index + 1, context.settings.max_pixels)
        picture = _resized(_in_grey(image))
    except _BOMB:
        return Loss(index + 1, "too_large", _TOO_LARGE)
    except _DAMAGE as error:
        raise_if_system_failure(error)
        return Loss(index + 1, "corrupt_file", _DAMAGED)
    return Scan(index + 1, picture, max(max(picture.size) / _SHEET_INCHES, 150), options.language)


def _in_grey(frame: Image.Image) -> Image.Image:
    frame.draft("L", frame.size)
    if frame.mode.startswith("I"):
        # Sixteen bits a pixel, which a plain conversion would clip to white.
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
        LONGEST_SIDE / max(width, height),
    )
    return picture.resize((max(round(width * scale), 1), max(round(height * scale), 1)))
