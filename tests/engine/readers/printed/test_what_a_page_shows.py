"""Pages whose text layer has more than they show, or less."""

import random
import subprocess
import sys

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from gistmill_engine.readers.printed.pdf.garbage import is_garbage
from tests.printing import line, lines, one_page, printed, with_meanings, wrapped
from tests.reading import read, refusal, texts
from tests.samples import ARTICLE, SENTENCES

OPENED = "BT /F 12 Tf 72 600 Td (The dam opened on Monday.) Tj ET "
SECRET = "BT /F 12 Tf 72 500 Td (We would take less.) Tj ET "
KOREAN = "항만 위원회는 화요일에 회의를 열고 북쪽 수로의 준설 계획을 검토하였다."
KOREAN += " 모래가 쌓여 수로가 좁아졌다."
ARABIC = "افتتح السد يوم الاثنين بعد ست سنوات من العمل وسوف يزود المدينة والمزارع بالكهرباء"
READ_WITH_NO_FONTS = """
import ctypes, sys, pathlib, pypdfium2.raw as api
api.FPDF_DestroyLibrary()
folders = (ctypes.POINTER(ctypes.c_char) * 1)()
api.FPDF_InitLibraryWithConfig(api.FPDF_LIBRARY_CONFIG(version=2, m_pUserFontPaths=folders))
import gistmill
result = gistmill.summarize(pathlib.Path(sys.argv[1]))
print(result.language, result.summary)
"""


@pytest.mark.parametrize(
    "hidden",
    [f"3 Tr {SECRET}", f"1 g 0 0 612 550 re f {SECRET}", f"{SECRET} 70 496 200 14 re f"],
    ids=["not painted", "white on white", "blacked out"],
)
@pytest.mark.parametrize("reader", ["auto", "pdfplumber"])
def test_unseen_text_is_left_out(hidden, reader):
    assert read(one_page(OPENED + hidden), reader=reader).text == "The dam opened on Monday."


@pytest.mark.parametrize(
    "shown",
    [
        f"70 496 200 14 re f 1 g {SECRET}",
        f"{SECRET} 72 498 m 170 498 l S",
        f"{SECRET} 0 503 m 612 503 l S",
    ],
    ids=["white on black", "underlined", "crossed by a chart's rule"],
)
def test_text_that_can_be_seen_stays(shown):
    assert "We would take less." in read(one_page(OPENED + shown)).text


def test_words_struck_out_by_an_annotation_are_left_out():
    strike = "/Annots[<</Subtype/StrikeOut/Rect[0 0 612 792]"
    strike += "/QuadPoints[72 511 180 511 72 497 180 497]>>]"
    assert read(one_page(OPENED + SECRET, page=strike)).text == "The dam opened on Monday."


def test_a_fraction_with_a_drawn_bar_keeps_its_figures_apart():
    stream = (
        "BT /F 12 Tf 72 600 Td (It is ) Tj /F 8 Tf 24 5 Td (3) Tj 0 -8 Td (4) Tj "
        "/F 12 Tf 5 3 Td ( full of water today.) Tj ET 96 603 m 101 603 l S"
    )
    assert read(one_page(stream)).text == "It is 3/4 full of water today."


@pytest.mark.parametrize("has_looks", [True, False])
def test_a_forms_answers_are_read(has_looks):
    def answer(canvas):
        canvas.acroForm.textfield(value=SENTENCES[0], x=72, y=660, width=400, height=20)

    form = printed([line("What happened?"), answer, line("Who saw it?", y=170)])
    found = texts(read(form if has_looks else form.replace(b"/AP ", b"/AQ ")))
    assert found == ["What happened?", SENTENCES[0], "Who saw it?"]


@pytest.mark.parametrize(
    "content",
    [
        one_page(OPENED, catalog="/NeedsRendering true/AcroForm<</Fields[]/XFA[]>>"),
        printed(wrapped("Please wait... If this message is not eventually replaced, upgrade.")),
    ],
    ids=["declared", "by its notice"],
)
def test_a_dynamic_form_is_refused(content):
    error = refusal(content)
    assert (error.code, "XFA" in error.message) == ("unsupported_format", True)


def test_chinese_in_a_font_that_is_nowhere_is_read(tmp_path):
    text = "大坝在2025年正式启用，将为两个城镇供电。"
    font = (
        "/Subtype/Type0/BaseFont/SimSun/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType2/BaseFont/SimSun/DW 1000/FontDescriptor<</FontName/SimSun/Flags 6>>"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]"
    )
    signs = " ".join(f"<{sign.encode('utf-16-be').hex()}> Tj 12 0 Td" for sign in text)
    file = tmp_path / "report.pdf"
    file.write_bytes(one_page(f"BT /F 12 Tf 72 600 Td {signs} ET", font))
    command = [sys.executable, "-X", "utf8", "-c", READ_WITH_NO_FONTS, file]
    assert subprocess.check_output(command).decode() == f"zh {text}\n"


def test_figures_that_letter_spacing_puts_in_two_cells_stay_apart():
    row = "BT /F 10 Tf 72 600 Td (Guam) Tj 90 0 Td (12) Tj 60 0 Td 40 Tc (30) Tj ET"
    text = read(one_page(row, "/Subtype/Type1/BaseFont/Helvetica")).text
    assert text.replace(" |", "") == "Guam 12 3 0"


def test_a_space_after_the_letter_at_the_code_of_a_space_is_kept():
    font = "/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[32/k]>>"
    words = "The wor  on the big dam of the north ban  began in May and ended in June.".replace(
        "  ", "k "
    )
    # Most of the letter's uses are inside a word.
    words = f"The{' skis' * 30} {words}"
    shown = "-300".join(f"({word.replace('k', ' ')})" for word in words.split())
    assert read(one_page(f"BT /F 6 Tf 20 600 Td [{shown}] TJ ET", font)).text == words


@pytest.mark.parametrize(
    "rows",
    [
        [
            "항만 위원회는 화요일에 회의를 열고 북쪽 수로의 준설 계",
            "획을 검토하였다. 모래가 쌓여 수로가 좁아졌다.",
        ],
        [
            "항만 위원회는 화요일에 회의를 열고 북쪽 수로의 준설 계획",
            "을 검토하였다. 모래가 쌓여 수로가 좁아졌다.",
        ],
        [
            "항만 위원회는 화요일에 회의를 열고 북쪽 수로의 준설",
            "계획을 검토하였다. 모래가 쌓여 수로가 좁아졌다.",
        ],
    ],
    ids=["in a word", "before a particle", "between words"],
)
def test_korean_lines_are_joined_as_their_words_are(rows):
    registerFont(UnicodeCIDFont("HYSMyeongJo-Medium"))
    assert read(printed(lines(rows, font="HYSMyeongJo-Medium"))).text == KOREAN


def scrambled(text, first, last):
    chance = random.Random(0)
    meanings = {sign: chr(chance.randint(first, last)) for sign in sorted(set(text) - {" "})}
    return text.translate(str.maketrans(meanings))


@pytest.mark.parametrize(
    "text",
    [
        scrambled(KOREAN, 0xAC00, 0xD7A3),
        scrambled(KOREAN, 0x4E00, 0x9FA5),
        scrambled(KOREAN, 0x0400, 0x0D00),
        scrambled(ARABIC, 0x0370, 0x03FF),
        ARABIC.replace("ل", "ɱ").replace("و", "5").replace("ن", "&"),
    ],
)
def test_a_garbled_korean_or_arabic_layer_is_garbage(text):
    assert is_garbage(text)


@pytest.mark.parametrize(
    "text",
    [
        KOREAN,
        ARABIC,
        "Το φράγμα άνοιξε τη Δευτέρα μετά από έξι χρόνια εργασιών.",
        "新しい図書館は来年の春に駅の近くで開館します。" * 3,
    ],
)
def test_real_text_in_those_scripts_is_not(text):
    assert not is_garbage(text)


def test_a_line_that_cannot_be_read_is_a_warning():
    lost = "QWXYZ JKVGH QWXYZ JKVGH QWXYZ JKVGH"
    meanings = {letter: chr(0xE000 + ord(letter)) for letter in set(lost) - {" "}}
    document = read(with_meanings([*SENTENCES, lost.replace("W", "Q")], meanings | {"W": "W"}))
    assert " ".join(texts(document)) == ARTICLE
    [warning] = document.warnings
    assert (warning.code, "page 1" in warning.message) == ("unreadable_page", True)


@pytest.mark.parametrize(
    "larger",
    [
        [line("~40%", y=400, size=40)],
        [line("$2.5 million", y=400, size=40)],
        [line("www.example.org/dam", y=60, size=24)],
        [
            line(word, x=72 + 150 * n, y=400, size=24)
            for n, word in enumerate(["Wall", "Gate", "Road"])
        ],
    ],
    ids=["share", "amount", "link", "row"],
)
def test_only_words_are_a_title(larger):
    document = read(printed([line("The dam opens", size=16), *wrapped(y=130), *larger]))
    assert document.title == "The dam opens"
