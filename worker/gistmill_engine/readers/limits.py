"""How large a file of each format may be, and when reading it counts as slow work."""

from gistmill_engine.context import Context
from gistmill_engine.readers.formats import FORMATS
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings

_BYTES_PER_CHARACTER = 4


def too_large(name: str, measure: str, setting: str) -> GistmillError:
    return GistmillError(
        "too_large", f"{name} {measure}. Split it, or raise GISTMILL_{setting.upper()}."
    )


def check_size(size: int, format: str, name: str, settings: EngineSettings) -> None:
    limit, setting = settings.max_document_bytes, "max_document_bytes"
    if format == "recording":
        limit, setting = settings.max_upload_bytes, "max_upload_bytes"
    elif FORMATS[format].is_text and _BYTES_PER_CHARACTER * settings.max_text_characters < limit:
        limit, setting = _BYTES_PER_CHARACTER * settings.max_text_characters, "max_text_characters"
    if size > limit:
        raise too_large(name, f"is over {limit:,} bytes", setting)


def check_unpacked(size: int, name: str, settings: EngineSettings) -> None:
    if size > settings.max_unpacked_bytes:
        measure = f"unpacks to over {settings.max_unpacked_bytes:,} bytes"
        raise too_large(name, measure, "max_unpacked_bytes")


def check_length(characters: int, name: str, settings: EngineSettings) -> None:
    if characters > settings.max_text_characters:
        measure = f"has over {settings.max_text_characters:,} characters of text"
        raise too_large(name, measure, "max_text_characters")


def check_tags(tags: int, limit: int, name: str) -> None:
    """A parsed tag takes some 40 times the memory of the shortest one, so bytes are no bound."""
    if tags > limit:
        raise GistmillError("too_large", f"{name} has over {limit:,} tags. Split it.")


def pace(size: int, format: str, context: Context) -> None:
    """Leave the quick queue if `size` bytes of this format would hold it up."""
    if (quick := FORMATS[format].quick_bytes) and size > quick:
        context.go_slow()
