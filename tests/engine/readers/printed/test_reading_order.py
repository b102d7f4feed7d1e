import textwrap
from io import BytesIO

import pypdfium2
import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth

from gistmill_engine.summary import summarize
from gistmill_shared.schemas.options import Options
from tests.printing import blocks, line, lines, printed, read, with_meanings, wrapped
from tests.samples import ARTICLE, SENTENCES

both_readers = pytest.mark.parametrize("reader", ["auto", "pdfplumber"])
ROWS = textwrap.wrap(ARTICLE, 48)
LEFT, RIGHT = lines(ROWS[:7]), lines(ROWS[7:], x=320)
ROW_BY_ROW = [draw for row in range(7) for draw in LEFT[row : row + 1] + RIGHT[row : row + 1]]


@both_readers
@pytest.mark.parametrize(
    "page", [LEFT + RIGHT, RIGHT + LEFT, ROW_BY_ROW], ids=["in order", "right first", "by rows"]
)
def test_two_columns_are_read_one_after_the_other(page, reader, context):
    document = read(printed(page), context, reader=reader)
    assert blocks(document) == [ARTICLE]
    assert document.read_by == {"auto": "pdfium"}.get(reader, reader)


@both_readers
def test_small_words_close_together_stay_apart(reader, context):
    page, x = [], 72
    for word in SENTENCES[1].split():
        page.append(line(word, x, size=9))
        x += stringWidth(word, "Times-Roman", 9) + 2.5
    assert blocks(read(printed(page), context, reader=reader)) == [SENTENCES[1]]


@both_readers
def test_a_sentence_runs_over_a_page_break_a_footnote_and_a_caption(reader, context):
    note = line("1 The loan was agreed with the bank in the spring of last year.", y=700, size=8)
    caption = line("Figure 2: The wall of the dam, seen from the east.", y=250)
    pages = [*lines(ROWS[:5], y=600), note], [caption, *lines(ROWS[5:], y=290)]
    document = read(printed(*pages), context, reader=reader)
    assert blocks(document) == [ARTICLE]
    assert len(blocks(document, "aside")) == 2
    result = summarize([document], Options(percent=100), context)
    assert [(s.text, s.page) for s in result.sentences] == list(
        zip(SENTENCES, [1, 1, 1, 1, 2, 2, 2, 2], strict=True)
    )


def test_a_sentence_goes_on_with_a_name_on_the_next_page(context):
    first = [
        "The council met in the spring to settle what",
        "the new dam should cost, and it then asked",
    ]
    second = ["Northern Water to begin the work at once."]
    document = read(printed(lines(first, y=680), lines(second)), context)
    assert blocks(document) == [" ".join(first + second)]


@both_readers
@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("reser-", "voir", "reservoir"),
        ("approach-", "able", "approachable"),
        ("special-", "purpose", "special-purpose"),
        ("anti-", "Roman", "anti-Roman"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("1990-", "1995", "1990-1995"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_belongs(end, start, word, reader, context):
    opening = "They said that this was the plan, and that it was their"
    page = lines([f"{opening} {end}", f"{start} scheme for the valley."])
    assert blocks(read(printed(page), context, reader=reader)) == [
        f"{opening} {word} scheme for the valley."
    ]


def test_a_word_broken_over_a_page_is_whole(context):
    pages = (
        lines([*ROWS[:2], "The council hopes to build a second reser-"]),
        [line("voir. It is dry.")],
    )
    document = read(printed(*pages), context)
    assert "a second reservoir. It is dry." in document.text
    assert document.page_at(document.text.index("It is dry")) == 2


@pytest.mark.parametrize("meaning", ["ﬁ", "\x0c", "\ufffd", "\ue001"])
def test_ligatures_become_letters(meaning, context):
    rows = ["They said that the @rst of the @sh have been seen with their young."]
    document = read(with_meanings(rows, {"@": meaning}), context)
    assert document.text == rows[0].replace("@", "fi")


def test_loose_accents_join_their_letters(context):
    document = read(
        with_meanings(["Mazi`eres met M@uller at the dam."], {"@": "¨", "`": "`"}), context
    )
    assert document.text == "Mazières met Müller at the dam."


def test_superscripts_neither_change_a_number_nor_hide_a_full_stop(context):
    def draw(canvas):
        text = canvas.beginText(72, 600)
        for index, part in enumerate(
            ["The lake holds 10", "6", " tonnes of water.", "2", " It is full."]
        ):
            text.setFont("Times-Roman", 7 if index % 2 else 10)
            text.setRise(3.5 * (index % 2))
            text.textOut(part)
        canvas.drawText(text)

    assert read(printed([draw]), context).text == "The lake holds 10⁶ tonnes of water. It is full."


def test_overprinted_text_is_read_once(context):
    assert blocks(read(printed(wrapped() + wrapped(x=72.3)), context)) == [ARTICLE]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_printed_sideways_is_read(degrees, context):
    def turn(canvas):
        canvas.translate(306, 396)
        canvas.rotate(degrees)
        canvas.translate(-306, -590)

    assert blocks(read(printed([turn, *RIGHT, *LEFT]), context)) == [ARTICLE]


def test_a_page_that_is_shown_turned_is_read(context):
    output = BytesIO()
    with pypdfium2.PdfDocument(printed(LEFT + RIGHT)) as pdf:
        pdf[0].set_rotation(90)
        pdf.save(output)
    assert blocks(read(output.getvalue(), context)) == [ARTICLE]


@both_readers
def test_arabic_is_in_reading_order_with_its_ligatures_numbers_and_latin_words(reader, context):
    # As it stands on the page, from left to right. The glyph "l" is the ligature of lam and alef.
    meanings = dict(zip("abcdefl", ["س", "م", "ع", "ا", "ف", "ي", "لا"], strict=True))
    document = read(with_meanings([".IBM XT fe 2024 bdc bla"], meanings), context, reader=reader)
    assert document.text == "سلام عام 2024 في IBM XT."


@both_readers
def test_chinese_lines_join_without_spaces(reader, context):
    registerFont(UnicodeCIDFont("STSong-Light"))
    text = "大坝在经过六年的建设之后于周一正式启用，将为两个城镇供电。沿河的农民都很高兴。"
    page = lines([text[:16], text[16:32], text[32:]], font="STSong-Light")
    assert blocks(read(printed(page), context, reader=reader)) == [text]


def test_japanese_in_vertical_columns_is_read_from_the_right(context):
    registerFont(UnicodeCIDFont("HeiseiMin-W3", isVertical=True))
    text = (
        "ダムは六年の工事を経て月曜日に開業し、二つの町に電力を供給する。農民はとても喜んでいる。"
    )
    page = [line(text[20 * i :][:20], 500 - 18 * i, size=12, font="HeiseiMin-W3") for i in range(3)]
    assert blocks(read(printed(page), context)) == [text]


def test_a_paragraph_over_many_pages_knows_the_page_of_each_word(context):
    document = read(printed(*(lines(ROWS[i : i + 2], y=300) for i in (0, 2, 4))), context)
    assert document.text == " ".join(ROWS[:6])
    assert [document.text[start:][:20] for start, _ in document.pages] == [
        ROWS[i][:20] for i in (0, 2, 4)
    ]


def test_loosely_justified_lines_are_no_table(context):
    rows = textwrap.wrap(" ".join(SENTENCES[:4]), 30)
    page = []
    for index, row in enumerate(rows):
        words, x = row.split(), 72
        widths = [stringWidth(word, "Times-Roman", 10) for word in words]
        space = (150 - sum(widths)) / (len(words) - 1) if index < len(rows) - 1 else 2.5
        for word, width in zip(words, widths, strict=True):
            page.append(line(word, x, 100 + 12 * index))
            x += width + space
    assert blocks(read(printed(page), context)) == [" ".join(rows)]


@pytest.mark.parametrize(
    ("end", "start"),
    [("plan --", "or"), ("plan", "– or"), ("plan", "- or"), ("plan under", "§ 586 or")],
)
def test_a_dash_or_a_sign_at_a_line_break_stays_in_its_sentence(end, start, context):
    rows = [f"They said that this was, when all is said and done, their {end}", f"{start} so."]
    assert blocks(read(printed(lines(rows)), context)) == [" ".join(rows)]


def test_a_page_may_open_with_the_word_o(context):
    rows = ["A barragem abriu na segunda-feira e foi então que", "o governo falou do preço."]
    assert blocks(read(printed([line(rows[0], y=680)], [line(rows[1])]), context)) == [
        " ".join(rows)
    ]


@pytest.mark.parametrize(
    "rows",
    [
        [
            "The council met in the spring to settle what",
            "it should ask of the banks in the U.S.",
            "before the work began.",
        ],
        ["The council asked", "its most experienced", "engineer, Anastasia", "Example, to begin."],
    ],
    ids=["after an abbreviation", "narrow"],
)
def test_a_sentence_runs_into_the_next_column(rows, context):
    page = lines(rows[:-1], y=112) + lines([rows[-1], *ROWS[:3]], x=320)
    assert " ".join(rows) in read(printed(page), context).text


@pytest.mark.parametrize("opening", ["The", "After", "A major"])
@pytest.mark.parametrize("drawn_last", [False, True])
def test_a_large_initial_joins_its_word(opening, drawn_last, context):
    text = f"{opening} work on the wall was done by then. {ARTICLE}"
    rows = textwrap.wrap(text[1:].lstrip(), 60)
    initial = [line(text[0], y=124, size=40)]
    rest = lines(rows[:3], x=103) + lines(rows[3:], y=136)
    page = rest + initial if drawn_last else initial + rest
    assert blocks(read(printed(page), context)) == [text]


def test_two_long_words_justified_to_a_line_are_no_table_row(context):
    right = 72 + stringWidth(ROWS[0], "Times-Roman", 10)
    words = [
        line("International", y=112),
        line("Waterworks", right - stringWidth("Waterworks", "Times-Roman", 10), 112),
    ]
    page = [line(ROWS[0]), *words, *lines(ROWS[1:], y=124)]
    expected = " ".join([ROWS[0], "International Waterworks", *ROWS[1:]])
    assert blocks(read(printed(page), context)) == [expected]


def test_stories_in_columns_are_read_one_under_the_other(context):
    def story(y):
        rows = textwrap.wrap(ARTICLE, 36)
        return [draw for n in range(3) for draw in lines(rows[6 * n : 6 * n + 6], 50 + 180 * n, y)]

    headline = line("A second story, over two columns", 50, 185, 15, "Times-Bold")
    assert blocks(read(printed([*story(100), headline, *story(210)]), context)) == [ARTICLE] * 2
