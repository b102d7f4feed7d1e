import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from gistmill_shared.errors import GistmillError
from tests import samples
from tests.office_files import WORD, docx, epub, odt, paragraph, zipped
from tests.reading import QuickContext, WentSlow, read, refusal

READ_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from gistmill_engine.context import Context, EngineSettings, Source
from gistmill_engine.readers import GistmillError, Options, read_file
resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
for file in map(Path, sys.argv[1:]):
    try:
        read_file(Source(file.name, file=file), Options(), Context(EngineSettings(), file.parent))
    except GistmillError as error:
        print(error.code, error.message)
"""


def inflated(part, filling, megabytes, **others):
    output = BytesIO(zipped(others))
    with ZipFile(output, "a", ZIP_DEFLATED, compresslevel=1) as zip, zip.open(part, "w") as stream:
        stream.write(f'<w:document xmlns:w="{WORD}"><w:body>'.encode())
        for _ in range(megabytes):
            stream.write(filling * (2**20 // len(filling)))
    return output.getvalue()


def test_files_past_the_default_limits_are_refused_under_a_memory_cap(tmp_path):
    words = paragraph("dam " * 10_000).encode()
    causes = {
        "unpacks to": inflated("content.xml", b" ", 513, mimetype="opendocument.text"),
        "10,000,000 tags": inflated("word/document.xml", b"<w:p/>", 60),
        "characters": inflated("word/document.xml", words, 40),
        "1,000,000 tags": b"<html>" + b"<p>" * 1_000_001,
        "120,000,000 bytes": samples.ARTICLE.encode() * 5000,
    }
    files = [tmp_path / str(number) for number in range(len(causes))]
    for file, content in zip(files, causes.values(), strict=True):
        file.write_bytes(content)
    with files[-1].open("ab") as text:
        text.truncate(2**30)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *files]
    lines = subprocess.check_output(command, text=True).splitlines()
    for line, cause in zip(lines, causes, strict=True):
        assert line.startswith("too_large")
        assert cause in line


@pytest.mark.parametrize("setting", ["max_document_bytes", "max_unpacked_bytes"])
def test_a_refusal_names_the_setting(setting):
    error = refusal(samples.word_file(), settings={setting: 1000})
    assert error.code == "too_large"
    assert f"GISTMILL_{setting.upper()}" in error.message


def test_a_compression_method_that_cannot_be_bounded_is_not_unpacked():
    body = f'<w:document xmlns:w="{WORD}">{paragraph("The dam opened.")}</w:document>'
    assert read(zipped({"word/document.xml": body})).text == "The dam opened."
    assert refusal(zipped({"word/document.xml": body}, ZIP_BZIP2)).code == "corrupt_file"


def test_only_a_big_file_leaves_the_quick_queue():
    assert read(samples.word_file(), context_type=QuickContext).blocks
    for big in (samples.page() * 8000, inflated("word/document.xml", b" ", 30)):
        with pytest.raises(WentSlow):
            read(big, context_type=QuickContext)


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda prolog, text: docx(paragraph(text), prolog=prolog), {}),
        (lambda prolog, text: docx(paragraph(text), prolog=prolog), {"reader": "docx2txt"}),
        (lambda prolog, text: odt(f"<text:p>{text}</text:p>", prolog), {}),
        (lambda prolog, text: epub([f"<p>{text}</p>"], prolog), {}),
        (lambda prolog, text: f"{prolog}<html><body><p>{text}</p></body></html>", {}),
    ],
    ids=["docx", "docx2txt", "odt", "epub", "xhtml"],
)
def test_entities_and_external_references_are_never_resolved(make, options, tmp_path, web):
    private = tmp_path / "private.txt"
    private.write_text("RESOLVED")
    prolog = (
        f'<?xml version="1.0"?><!DOCTYPE x SYSTEM "{web.url}/x.dtd" [<!ENTITY a "RESOLVED">'
        f'<!ENTITY b SYSTEM "{private.as_uri()}"><!ENTITY c SYSTEM "{web.url}/c">]>'
    )
    assert read(make("", samples.ARTICLE), **options).text == samples.ARTICLE
    with suppress(GistmillError):
        text = read(make(prolog, f"{samples.ARTICLE} &a; &b; &c;"), **options).text
        assert "RESOLVED" not in text
    assert web.received == []
