from email.message import EmailMessage
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from gistmill_engine.context import Source
from gistmill_engine.readers import read_file
from gistmill_engine.readers.printed.layout.lines import Line, rejoined
from gistmill_engine.readers.printed.ocr import tesseract
from gistmill_engine.readers.printed.ocr.scanner import Scanner
from gistmill_engine.readers.printed.ocr.strips import strips_of
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from tests.printing import blocks, photographed, read, saved, wrapped
from tests.samples import SENTENCES

TEXT = " ".join(SENTENCES[:3])
HINDI_SCAN = Path(__file__).parents[3] / "data/hindi_scan.png"


def scan_of(text):
    return photographed(wrapped(text, 60, size=12), dpi=200).crop((100, 100, 1700, 600))


@pytest.fixture(scope="module")
def scan():
    return scan_of(TEXT)


def transparent(scan):
    ink = Image.new("RGBA", scan.size)
    ink.putalpha(ImageOps.invert(scan))
    return saved(ink)


def from_a_phone_held_sideways(scan):
    tags = Image.Exif()
    tags[0x0112] = 6
    return saved(scan.rotate(90, expand=True).convert("RGB"), "JPEG", exif=tags)


def sixteen_bits(scan):
    return saved(scan.convert("I").point(lambda tone: tone * 200 + 9000).convert("I;16"))


def screenshot(scan):
    return saved(scan.reduce(2))


@pytest.mark.parametrize(
    "save", [saved, transparent, from_a_phone_held_sideways, sixteen_bits, screenshot]
)
def test_a_picture_of_text_is_read(save, scan, context):
    document = read(save(scan), context)
    assert (blocks(document), document.read_by) == ([TEXT], "tesseract")


@pytest.mark.parametrize("format", ["webp", "avif", "gif", "bmp"])
def test_the_webs_picture_formats_are_read(format, scan, context):
    document = read(saved(scan, format), context)
    assert (blocks(document), document.format) == ([TEXT], format)


def test_a_heic_picture_is_refused_by_name(context):
    with pytest.raises(GistmillError, match="HEIC"):
        read(b"\0\0\0\x18ftypheic" + bytes(100), context)


@pytest.mark.parametrize("degrees", [1.5, 90, 180, 270])
def test_a_turned_scan_is_read(degrees, scan, context):
    turned = scan.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert blocks(read(saved(turned), context)) == [TEXT]


def test_each_page_of_a_tiff_is_read(scan, context):
    content = saved(scan, "TIFF", save_all=True, append_images=[scan_of(SENTENCES[5])])
    document = read(content, context)
    assert (document.format, blocks(document)) == ("tiff", [TEXT, SENTENCES[5]])
    assert document.page_at(document.text.index(SENTENCES[5])) == 2


def test_cores_share_a_page_only_if_it_has_one_column():
    lines = wrapped(" ".join(SENTENCES), 60, size=12)
    page = photographed(lines, dpi=200)
    assert len(strips_of(page, 200, 2)) == 2
    whole, shared = (tesseract.recognise(page, "eng", 200, cores).lines for cores in (1, 2))
    assert [line.text for line in shared] == [line.text for line in whole]
    assert [line.y for line in shared] == pytest.approx([line.y for line in whole], abs=1)
    columns = Image.new("L", (2 * page.width, page.height))
    for left in (0, page.width):
        columns.paste(page, (left, 0))
    assert len(strips_of(columns, 200, 2)) == 1


@pytest.mark.parametrize(("size", "dpi"), [(7, 300), (11, 200)])
def test_small_print_is_enlarged(size, dpi):
    page = photographed(wrapped(" ".join(SENTENCES), 60, size=size), dpi=200)
    assert [strip.dpi for strip in strips_of(page, 200, 1)] == [dpi]


def test_a_line_that_tesseract_cut_at_a_wide_space_is_whole():
    lines = [Line("The dam opened on", 0, 90, 0, 10), Line("It holds", 50, 90, 12, 10)]
    lines += [Line("Monday.", 0, 38, 12, 10), Line("The next column", 102, 190, 12, 10)]
    assert [line.text for line in rejoined(lines)][1:] == ["Monday. It holds", "The next column"]


def test_hindi_is_found_out_and_keeps_its_numbers(context):
    text = read(HINDI_SCAN.read_bytes(), context).text
    assert "1949 में खुला और किसानों को बिजली मिली। इससे 14 " in text


@pytest.mark.parametrize("language", [None, "hi"])
def test_a_script_that_is_not_installed_names_its_package(language, context, monkeypatch):
    monkeypatch.setattr(tesseract, "installed_packs", lambda: {"eng", "osd"})
    with pytest.raises(GistmillError, match="install tesseract-ocr-hin") as raised:
        read(HINDI_SCAN.read_bytes(), context, language=language)
    assert raised.value.code == "missing_program"


def test_a_language_read_as_a_related_one_is_a_warning(context, monkeypatch):
    monkeypatch.setattr(tesseract, "installed_packs", lambda: {"eng", "osd"})
    text = "Der Damm wurde am Montag nach sechs Jahren Bauzeit in Betrieb genommen."
    document = read(saved(scan_of(text)), context, language="de")
    assert document.text == text
    assert "install tesseract-ocr-deu" in document.warnings[0].message


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (lambda scan: saved(Image.radial_gradient("L")), "no_text"),
        (lambda scan: saved(Image.new("L", (1, 1))), "no_text"),
        (lambda scan: saved(scan)[:2000], "corrupt_file"),
        (lambda scan: saved(scan)[:20], "corrupt_file"),
        (lambda scan: saved(Image.new("1", (13_000, 13_000))), "too_large"),
    ],
    ids=["photograph", "one pixel", "cut off", "only a header", "huge"],
)
def test_a_picture_that_cannot_be_summarized_says_why(content, code, scan, context):
    with pytest.raises(GistmillError) as raised:
        read(content(scan), context)
    assert raised.value.code == code


def test_a_stopped_job_carries_on_from_the_pages_it_had_read(scan, context, monkeypatch):
    file = context.scratch() / "scans"
    file.write_bytes(saved(scan, "TIFF", save_all=True, append_images=[scan_of(SENTENCES[5])]))
    checkpoints, asked = [], []
    monkeypatch.setattr(context, "keep_checkpoint", lambda _, kept: checkpoints.append(kept))
    whole = read_file(Source("scans", file=file), Options(), context)

    read_scan = Scanner.read
    monkeypatch.setattr(
        Scanner, "read", lambda *given: asked.append(given[1].number) or read_scan(*given)
    )
    resumed = read_file(Source("scans", file=file, checkpoint=checkpoints[0]), Options(), context)
    assert (resumed, asked) == (whole, [2])


def test_an_attached_scan_keeps_no_checkpoint_for_its_email(scan, context, monkeypatch):
    message, checkpoints = EmailMessage(), []
    message.set_content("See the scan.")
    message.add_attachment(saved(scan), "image", "png", filename="scan.png")
    monkeypatch.setattr(context, "keep_checkpoint", lambda _, kept: checkpoints.append(kept))
    assert "tesseract" in read(message.as_bytes(), context).read_by
    assert not checkpoints
