import subprocess
import sys
import tracemalloc

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from gistmill_engine.readers.printed.pdf.garbage import is_garbage, language_shown
from gistmill_shared.errors import GistmillError
from tests.printing import (
    blocks,
    line,
    photographed,
    picture,
    printed,
    read,
    with_meanings,
    wrapped,
)
from tests.reading import Watching
from tests.samples import ARTICLE, SENTENCES

HINDI = "नदी का बाँध सोमवार को खुला और किसानों को बिजली मिली। सरकार ने कहा कि दूसरा बाँध भी बनेगा।"
LEGACY_HINDI = "Hkkjr ,d fo'kky ns'k gS vkSj ;gk¡ ds yksx fganh esa ckr djrs gSaA unh dk ikuh " * 3


@pytest.fixture
def watching(context):
    return Watching(context)


@pytest.fixture(scope="module")
def scanned():
    return [picture(photographed(wrapped(size=12)))]


def failure(content, context, **options):
    with pytest.raises(GistmillError) as raised:
        read(content, context, **options)
    return raised.value.code, raised.value.message


@pytest.mark.parametrize("reader", ["auto", "pdfplumber"])
def test_a_password_opens_a_locked_file(reader, context):
    locked = printed(wrapped(), encrypt="sesame")
    assert read(locked, context, password="sesame", reader=reader).text == ARTICLE
    assert failure(locked, context, reader=reader) == (
        "password_required",
        "report needs a password: send it as `password`.",
    )
    code, message = failure(locked, context, password="barley", reader=reader)
    assert code == "password_required"
    assert "does not open" in message
    assert "barley" not in message


@pytest.mark.parametrize("password", [None, "for another file"])
def test_a_file_that_only_forbids_copying_needs_no_password(password, context):
    protected = printed(wrapped(), encrypt=StandardEncryption("", "owner", canCopy=0))
    assert read(protected, context, password=password).text == ARTICLE


def test_a_cut_off_file_is_called_damaged(context):
    assert failure(printed(wrapped())[:400], context)[0] == "corrupt_file"


def test_blank_pages_stay_on_the_quick_queue_and_keep_the_numbering(watching):
    white = [picture(Image.new("L", (50, 50), 255))]
    document = read(printed([], white, wrapped()), watching)
    assert (document.page_at(0), document.page_count, document.warnings) == (3, 3, [])
    assert not watching.is_slow
    assert failure(printed([], white), watching)[0] == "no_text"


def test_only_the_scanned_pages_go_to_tesseract(scanned, watching):
    photograph = [picture(Image.radial_gradient("L"))]
    document = read(printed([line(SENTENCES[7])], scanned, photograph), watching)
    assert blocks(document) == [SENTENCES[7], ARTICLE]
    assert document.page_at(len(document.text) - 1) == 2
    assert (document.read_by, document.warnings) == ("pdfium+tesseract", [])
    assert watching.is_slow
    assert watching.fractions["reading"] == [0, 1 / 3, 2 / 3, 1]


def test_a_scan_under_a_stamp_of_real_text_is_read(scanned, context):
    assert ARTICLE in read(printed([*scanned, line("Scanned on Monday", y=770)]), context).text


def test_a_slide_with_a_background_is_no_scan(watching):
    background = Image.linear_gradient("L").point(lambda tone: 200 + tone // 5)
    slide = [picture(background), *wrapped(SENTENCES[0], 30, size=30)]
    assert read(printed(slide), watching).read_by == "pdfium"
    assert not watching.is_slow


def test_ocr_can_be_asked_for(context):
    document = read(printed(wrapped(size=12)), context, reader="ocr")
    assert (document.text, document.read_by) == (ARTICLE, "tesseract")


def test_a_garbage_text_layer_is_replaced_by_what_the_page_shows(context):
    meanings = {letter: chr(0xE000 + ord(letter)) for letter in set(ARTICLE) - {" "}}
    document = read(with_meanings(SENTENCES[:3], meanings), context)
    assert (" ".join(blocks(document)), document.read_by) == (" ".join(SENTENCES[:3]), "tesseract")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (HINDI.replace("कि", "िक").replace("बि", "िब"), "hi"),
        (HINDI.replace("ा", "ा ").replace("ो", "ो ").replace("ि", "ि "), "hi"),
        (LEGACY_HINDI, "hi"),
        ("".join(chr(ord(c) - 29) if c.isalpha() else c for c in ARTICLE), None),
        ("Плотина открылась в понедельник после работы".encode("cp1251").decode("latin-1"), None),
    ],
    ids=["vowels out of place", "syllables", "legacy font", "shifted codes", "wrong code page"],
)
def test_garbage_is_recognised(text, language):
    assert is_garbage(text)
    assert language_shown(text) == language


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE,
        HINDI,
        "Přehrada se otevřela v pondělí po šesti letech stavebních prací. " * 3,
        "Đập nước đã mở cửa vào thứ Hai sau sáu năm xây dựng và cấp điện. " * 3,
        "大坝在经过六年的建设之后于周一正式启用，将为两个城镇供电。",
        "North 1,200 $14.50 +3% South 900 $12.25 -1% " * 9,
        "Name ______________________ Date ______________________",
    ],
)
def test_real_text_is_no_garbage(text):
    assert not is_garbage(text)


def test_without_tesseract_a_few_scans_are_a_warning_and_most_a_failure(
    scanned, context, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    text = wrapped()
    [warning] = read(printed(text, scanned, scanned, text, text), context).warnings
    assert warning.code == "unreadable_page"
    assert warning.message.startswith("Pages 2-3 of report could not be read.")
    code, message = failure(printed(text, scanned, scanned), context)
    assert code == "missing_program"
    assert "install tesseract-ocr" in message


@pytest.mark.parametrize("setting", ["max_pages", "max_pixels", "max_text_characters"])
def test_a_file_past_a_limit_is_refused_before_any_slow_work(setting, scanned, watching):
    watching.settings = watching.settings.model_copy(update={setting: 2, "threads": 1})
    pages = [scanned] * 3 if setting != "max_text_characters" else [wrapped(), scanned]
    code, message = failure(printed(*pages), watching)
    assert (code, watching.is_slow) == ("too_large", False)
    assert f"GISTMILL_{setting.upper()}" in message


def test_two_thousand_pages_take_memory_for_their_text_alone(watching):
    page = wrapped(" ".join(SENTENCES[:4]), 30, y=200)
    content = printed(*[page] * 2000)
    read(printed(page), watching)
    tracemalloc.start()
    try:
        document = read(content, watching)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert document.text.count(SENTENCES[3]) == 2000
    assert document.page_at(len(document.text) - 1) == 2000
    assert watching.is_slow
    assert peak < 8 * len(document.text)


def test_a_file_with_no_scan_loads_nothing_that_scans_need(tmp_path):
    file = tmp_path / "report.pdf"
    file.write_bytes(printed(wrapped()))
    program = (
        "import sys, pathlib, gistmill; gistmill.summarize(pathlib.Path(sys.argv[1]));"
        "print(*{'PIL.Image', 'lxml', 'pdfplumber'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", program, file]) == b""
