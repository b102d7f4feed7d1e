import errno
from io import BytesIO
from zipfile import BadZipFile, ZipExtFile, ZipFile

import pytest
from lxml.etree import XMLSyntaxError

from gistmill_engine.readers.builder import DocumentBuilder
from tests.office_files import deck, docx, paragraph, zipped
from tests.reading import read, refusal

REPORT = docx(paragraph("The dam opened on Monday."))


def failing_with(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("owner", "method", "error"),
    [
        (DocumentBuilder, "add", KeyError("a fault of ours")),
        (DocumentBuilder, "add", OSError(errno.ENOSPC, "a full disk")),
        (ZipExtFile, "read", OSError(errno.EIO, "a failing disk")),
    ],
)
def test_a_failure_that_is_not_the_files_is_not_called_damage(owner, method, error, monkeypatch):
    monkeypatch.setattr(owner, method, failing_with(error))
    with pytest.raises(type(error)) as raised:
        read(REPORT)
    assert raised.value is error


@pytest.mark.parametrize(
    ("content", "cause"),
    [(REPORT[:-30], BadZipFile), (docx("<w:p>"), XMLSyntaxError)],
    ids=["zip", "xml"],
)
def test_damage_keeps_its_cause(content, cause):
    error = refusal(content)
    assert error.code == "corrupt_file"
    assert isinstance(error.__cause__, cause)


@pytest.mark.parametrize(
    ("content", "lost"),
    [(REPORT, "word/document.xml"), (deck(["The dam opened."]), "ppt/slides/slide1.xml")],
    ids=["docx", "pptx"],
)
def test_a_missing_part_is_damage(content, lost):
    with ZipFile(BytesIO(content)) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    del parts[lost]
    assert refusal(zipped(parts)).code == "corrupt_file"


def test_a_directory_that_points_before_the_start_is_damage():
    assert refusal(REPORT[:40] + REPORT[140:]).code == "corrupt_file"
