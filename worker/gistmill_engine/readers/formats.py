"""The one list of formats: how each is recognized, what reads it, and within which limits."""

from typing import NamedTuple

_MEGABYTE = 2**20
# A file's format is told from this much of it.
HEAD_BYTES = _MEGABYTE


class Format(NamedTuple):
    # In this package, with a `read(file, source, options, context)`. Imported on first use.
    module: str
    # A pattern for the file's first bytes. `text_formats.py` tells apart those that have none.
    signature: bytes | None = None
    # The module has a `format_within(file, name, context)`, which tells what the file holds.
    is_container: bool = False
    # Its size is bounded by the limit on text.
    is_text: bool = False
    # Roughly what the reader gets through in two seconds. None: it knows better than the size does.
    quick_bytes: int | None = 20 * _MEGABYTE
    # The values of the option `reader` that suit it.
    second_readers: tuple[str, ...] = ()
    has_columns: bool = False
    # Its paragraphs may open with their speakers' names.
    may_be_transcript: bool = False


# Signatures are tried in this order.
FORMATS = {
    "txt": Format("plain", is_text=True, quick_bytes=10 * _MEGABYTE),
    "md": Format("web.markdown", is_text=True, quick_bytes=_MEGABYTE, may_be_transcript=True),
    "html": Format(
        "web.html",
        is_text=True,
        quick_bytes=4 * _MEGABYTE,
        second_readers=("newspaper",),
        may_be_transcript=True,
    ),
    "mime": Format("mail.mime", is_text=True, quick_bytes=4 * _MEGABYTE),
    "outlook": Format("mail.outlook"),
    "chats": Format("mail.chats", quick_bytes=4 * _MEGABYTE),
    "subtitles": Format("captions.subtitles", is_text=True, quick_bytes=4 * _MEGABYTE),
    "table": Format("tables.rows", is_text=True, quick_bytes=10 * _MEGABYTE, has_columns=True),
    "zip": Format("office.package", rb"PK(\x03\x04|\x05\x06)", is_container=True),
    "docx": Format("office.docx", second_readers=("docx2txt",), may_be_transcript=True),
    "opendocument": Format("office.opendocument", may_be_transcript=True),
    "epub": Format("office.epub", may_be_transcript=True),
    "pptx": Format("office.pptx"),
    "office": Format(
        "office.converted",
        rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1|(\xef\xbb\xbf)?\s*\{\\rtf",
        is_container=True,
        may_be_transcript=True,
    ),
    "spreadsheet": Format("office.converted", has_columns=True),
    "image": Format(
        "printed.scan",
        rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF.{4}WEBP|GIF8[79]a|BM.{4}\0{4}"
        rb"|.{4}ftypavif",
        quick_bytes=None,
        second_readers=("ocr",),
    ),
    "pdf": Format(
        "printed.pdf",
        # PDF viewers accept anything before the header, and careless servers put things there.
        rb"\s*%PDF-|.{0,1024}?%PDF-\d\.\d\s+(%|\d+ \d+ obj)",
        quick_bytes=None,
        second_readers=("pdfplumber", "ocr"),
        may_be_transcript=True,
    ),
    "recording": Format(
        "speech",
        # Whatever is not text is tried as one. These are the kinds that can pass for text, when
        # they open with silence or hold a byte for each sample. The last is a bare MPEG frame.
        rb"\.snd\0|caff\0|(RIF[FX]|RF64).{4}(WAVE|AVI )|riff\.\x91|FORM.{4}AIF[FC]|NIST_1A\n"
        rb"|Creative Voice File\x1a|#!AMR(-WB)?\n|ID3[\2-\4]\0|\x1aE\xdf\xa3|\0.{3}ftyp"
        rb"|\xff[\xe2-\xe5\xf0-\xfd].{0,200}\0",
        quick_bytes=None,
    ),
}
