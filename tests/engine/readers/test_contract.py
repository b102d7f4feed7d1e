"""What every reader promises, whatever the format."""

import json
import random
from contextlib import suppress
from email.message import EmailMessage
from importlib import import_module
from io import BytesIO
from itertools import pairwise, product

import pypdfium2
import pytest

from gistmill_engine.context import Source
from gistmill_engine.readers import read_file
from gistmill_engine.readers.formats import FORMATS
from gistmill_engine.summary import summarize
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options
from tests import office_files, samples
from tests.reading import kinds, read, refusal, texts, turns
from tests.samples import SENTENCES
from tests.styled_files import WRITERS


def each(template):
    return "".join(template.format(text=text, n=n) for n, text in enumerate(SENTENCES, 1))


def scan():
    output = BytesIO()
    with pypdfium2.PdfDocument(samples.pdf()) as pdf:
        first, second = (page.render(scale=3, crop=(0, 620, 0, 100)).to_pil() for page in pdf)
        first.save(output, "TIFF", save_all=True, append_images=[second], dpi=(216, 216))
    return output.getvalue()


def mime(text, subtype, encoding, related=False):
    message = EmailMessage()
    message["Subject"] = "The dam opens"
    message.set_content(text if isinstance(text, str) else text.decode(), subtype, cte=encoding)
    if related:
        message.add_related(b"picture", "image", "png")
    return message.as_bytes()


FILES = {
    "txt": lambda: each("{text}\n"),
    "md": lambda: "# The dam\n\n" + each("**{text}**\n\n"),
    "html": samples.page,
    "srt": lambda: each("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n"),
    "vtt": lambda: "WEBVTT\n\n" + each("00:0{n}.000 --> 00:0{n}.900\n{text}\n\n"),
    "csv": lambda: "id,review\n" + each('{n},"{text}"\n'),
    "tsv": lambda: "id\treview\n" + each("{n}\t{text}\n"),
    "jsonl": lambda: each('{{"id": {n}, "text": "{text}"}}\n'),
    "json": lambda: json.dumps([{"text": text} for text in SENTENCES], indent=2),
    "xlsx": lambda: office_files.xlsx([("id", "review"), *enumerate(SENTENCES)]),
    "pdf": samples.pdf,
    "tiff": scan,
    "docx": samples.word_file,
    "pptx": lambda: office_files.deck(SENTENCES),
    "odt": lambda: office_files.odt(each("<text:p>{text}</text:p>")),
    "epub": lambda: office_files.epub([f"<p>{text}</p>" for text in SENTENCES]),
    "rtf": lambda: office_files.rtf(SENTENCES),
    "odp": lambda: office_files.odp(SENTENCES),
    "ods": lambda: office_files.ods([("id", "review"), *enumerate(SENTENCES)]),
    "ppt": lambda: office_files.ppt(SENTENCES),
    "mhtml": lambda: mime(samples.page(), "html", "quoted-printable", related=True),
    "eml": lambda: mime(samples.ARTICLE, "plain", "base64"),
    "msg": lambda: office_files.msg(samples.ARTICLE),
    "slack": lambda: json.dumps(
        [{"type": "message", "ts": "1741000000.0001", "text": text} for text in SENTENCES]
    ),
    "doc": lambda: office_files.doc(SENTENCES),
}
SECOND_READERS = {"pdfplumber": "pdf", "docx2txt": "docx", "newspaper": "html"}
CASES = [(format, "auto") for format in FILES] + [(f, r) for r, f in SECOND_READERS.items()]


@pytest.mark.parametrize(("format", "reader"), CASES)
def test_every_reader_gives_the_same_sentences_in_a_sound_document(format, reader, context):
    name = "misnamed.txt" if format == "docx" else "misnamed.docx"
    document = read(FILES[format](), name, reader=reader)

    assert (document.name, document.format) == (name, format)
    assert reader in ("auto", document.read_by)
    assert Document.model_validate_json(document.model_dump_json()) == document
    for spans in (document.blocks, document.cues):
        assert all(0 <= span.start < span.end <= len(document.text) for span in spans)
        assert all(one.end <= other.start for one, other in pairwise(spans))
    assert document.pages == sorted(document.pages)

    sentences = summarize([document], Options(percent=100), context).sentences
    assert [sentence.text for sentence in sentences] == SENTENCES
    assert [document.text[sentence.start : sentence.end] for sentence in sentences] == SENTENCES
    assert {s.page is not None for s in sentences} == {format in ("pdf", "tiff", "pptx", "odp")}
    assert {s.start_time is not None for s in sentences} == {format in ("srt", "vtt")}


def test_every_reader_of_documents_is_under_the_contract(monkeypatch):
    used = set()

    def note(module):
        used.add(module.removeprefix("gistmill_engine.readers."))
        return import_module(module)

    monkeypatch.setattr("gistmill_engine.readers.import_module", note)
    for make in FILES.values():
        read(make())
    assert used == {format.module for format in FORMATS.values()} - {"speech"}


@pytest.mark.parametrize("format", ["pdf", "docx", "pptx", "odt", "epub", "doc", "xlsx"])
def test_a_file_cut_short_is_called_damaged(format):
    content = FILES[format]()
    error = refusal(content[: len(content) // 4], "report")
    assert error.code == "corrupt_file"
    assert "report" in error.message


@pytest.mark.parametrize("format", sorted(set(FILES) - {"tiff", "pdf"}))
def test_changed_bytes_give_a_document_or_a_coded_error(format):
    content, chance = FILES[format](), random.Random(format)
    content = content.encode() if isinstance(content, str) else content
    outcomes = []
    for _ in range(15):
        changed = bytearray(content)
        for _ in range(3):
            changed[chance.randrange(8, len(changed))] = chance.choice(b'"<>,\n:{09 \xe9\xff')
        with suppress(GistmillError):
            outcomes.append(read(bytes(changed)))
    assert all(document.text.encode() for document in outcomes)


@pytest.mark.parametrize("format", sorted(set(FILES) - {"tiff"}))
def test_too_much_text_is_refused(format):
    error = refusal(FILES[format](), settings={"max_text_characters": 400})
    assert error.code == "too_large"
    assert "GISTMILL_MAX_TEXT_CHARACTERS" in error.message


@pytest.mark.parametrize(
    ("format", "option", "value"),
    [
        ("docx", "reader", "pdfplumber"),
        ("pdf", "reader", "docx2txt"),
        ("doc", "reader", "docx2txt"),
        ("txt", "reader", "newspaper"),
        ("html", "reader", "ocr"),
        ("txt", "column", "review"),
        ("pdf", "column", "review"),
    ],
)
def test_an_option_that_does_not_suit_the_file_is_refused(format, option, value):
    error = refusal(FILES[format](), "report", **{option: value})
    assert error.code == "unsupported_option"
    assert f"Leave `{option}` out" in error.message


FEATURES = {
    "power": (
        "It holds 4 x 10^{5} tonnes, or 2^{-3} of it.",
        "It holds 4 x 10⁵ tonnes, or 2⁻³ of it.",
    ),
    "unit": ("It covers 9 km^{2} by the 4^{th} year.", "It covers 9 km² by the 4th year."),
    "fraction": ("The wall is 1^{3}/_{4} miles long.", "The wall is 1 3/4 miles long."),
    "formula": ("It saves much CO_{2} each year.", "It saves much CO2 each year."),
    "note": ("A berth costs $450^{1} a month in 2019^{2}.", "A berth costs $450 a month in 2019."),
    "notes": ("The dam opened^{12} on Monday.^{3,4}", "The dam opened on Monday."),
    "struck": ("It will cost -{90,000}120,000 pounds.", "It will cost 120,000 pounds."),
    "hidden": ("It opened. ?{We would take less. }It works.", "It opened. It works."),
}


@pytest.mark.parametrize("feature", FEATURES)
@pytest.mark.parametrize(
    ("format", "reader"), [*product(WRITERS, ["auto"]), ("docx", "docx2txt"), ("pdf", "pdfplumber")]
)
def test_styled_text_reads_the_same_in_every_format(format, reader, feature):
    written, shown = FEATURES[feature]
    document = read(WRITERS[format]([*SENTENCES[:4], written, SENTENCES[4]]), reader=reader)
    assert texts(document)[-6:] == [*SENTENCES[:4], shown, SENTENCES[4]]


@pytest.mark.parametrize("format", ["docx", "odt", "rtf", "doc", "html", "epub"])
def test_a_drop_cap_is_the_first_letter_of_its_word(format):
    assert texts(read(WRITERS[format](["T", SENTENCES[0][1:], *SENTENCES[1:]]))) == SENTENCES


@pytest.mark.parametrize("format", ["docx", "odt", "rtf", "doc", "html", "markdown", "epub", "pdf"])
def test_a_transcript_has_its_speakers_in_every_format(format):
    said = list(zip(["ANA", "BO"] * 4, SENTENCES, strict=True))
    assert turns(read(WRITERS[format]([f"({name}) {text}" for name, text in said])))[-8:] == said


@pytest.mark.parametrize("format", WRITERS)
def test_an_imprint_and_citations_are_set_aside_in_every_format(format):
    imprint = "No part of this book may be copied without the leave of its publisher."
    entry = (
        "Example, A., and Sample, B. (2020). How the dams of the north were built. Valley Press."
    )
    found = kinds(read(WRITERS[format]([imprint, *SENTENCES, entry])))
    assert [text for kind, text in found if kind in ("paragraph", "item")] == SENTENCES


@pytest.mark.parametrize("format", ["txt", "docx", "html", "pdf"])
def test_the_title_sent_with_a_file_is_its_title(format, context, tmp_path):
    content, file = FILES[format](), tmp_path / "upload"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    document = read_file(Source("report", file=file, title="Our dam"), Options(), context)
    assert summarize([document], Options(), context).sources[0].title == "Our dam"
