import textwrap

import pytest

from tests.printing import blocks, line, lines, printed, read, wrapped
from tests.samples import ARTICLE, SENTENCES

BOLD = "Times-Bold"


def heading(text, y):
    return line(text, y=y, size=12, font=BOLD)


@pytest.mark.parametrize("reader", ["auto", "pdfplumber"])
def test_running_headers_footers_and_page_numbers_are_dropped(reader, context):
    chapters = ["Planning", "Building", "Opening", "Upkeep"]
    pages = [
        [
            line("Valley Water Annual Report", y=40),
            *wrapped(f"{SENTENCES[index]} {SENTENCES[index + 4]}"),
            line(f"{chapter} the dam | {index + 11}", y=720),
            line(f"Page {index + 1} of 4", x=500, y=732),
        ]
        for index, chapter in enumerate(chapters)
    ]
    document = read(printed(*pages), context, reader=reader)
    assert document.text.split("\n\n") == [f"{SENTENCES[i]} {SENTENCES[i + 4]}" for i in range(4)]


@pytest.mark.parametrize("text", [SENTENCES[0], " ".join(SENTENCES[:3])])
def test_text_that_opens_every_page_is_no_header(text, context):
    page = wrapped(text, y=72) + wrapped(y=200)
    assert blocks(read(printed(page, page, page), context)) == [text, ARTICLE] * 3


def test_a_slanted_watermark_is_dropped(context):
    def watermark(canvas):
        canvas.rotate(45)
        line("DRAFT COPY", x=400, y=700, size=60)(canvas)

    assert read(printed([*wrapped(), watermark]), context).text == ARTICLE


def test_line_numbers_are_dropped(context):
    rows = textwrap.wrap(ARTICLE, 50)
    page = [
        draw
        for number, row in enumerate(rows, 1)
        for draw in (line(str(number), 50, 80 + 24 * number), line(row, 90, 80 + 24 * number))
    ]
    assert read(printed(page), context).text == ARTICLE


def test_a_paper_has_a_title_authors_headings_and_only_its_prose_as_candidates(context):
    cells = [("Town", "Homes", "Supply"), ("Upper town", "1,200", "From the new dam")] * 2
    page = [
        line("Power From the River", y=90, size=20, font=BOLD),
        line("Ana Example and Ben Sample", y=120, size=12),
        line("University of the Valley, dams@example.org", y=145),
        heading("1 Introduction", 180),
        *wrapped(y=200),
        line("Table 1: Homes that the dam supplies, by town.", y=310),
        *(
            line(cell, 72 + 130 * column, 335 + 13 * row)
            for row, texts in enumerate(cells)
            for column, cell in enumerate(texts)
        ),
        line("P = r * g * h * (q1 + q2) / 1000", x=200, y=420),
        heading("References", 460),
        *wrapped("Example, A. (2020). How the dams of the north were built. Valley Press.", y=480),
        heading("Appendix", 520),
        line(SENTENCES[0], y=540),
    ]
    document = read(printed(page, title="Microsoft Word - draft3.doc"), context)
    assert (document.title, document.author) == ("Power From the River", "Ana Example, Ben Sample")
    assert blocks(document, "heading")[1:] == ["1 Introduction", "References", "Appendix"]
    assert blocks(document) == [ARTICLE, SENTENCES[0]]
    assert "Upper town 1,200 From the new dam" in blocks(document, "aside")


def test_metadata_gives_the_title_and_author_that_the_page_does_not(context):
    document = read(printed(wrapped(), title="The dam opens", author="Ana Example"), context)
    assert (document.title, document.author) == ("The dam opens", "Ana Example")


def test_a_contents_page_is_no_candidate(context):
    entries = [
        f"How the dam was paid for, and who built part {n} {'. ' * 20}{n}" for n in (2, 5, 9)
    ]
    assert blocks(read(printed(lines(entries), wrapped()), context)) == [ARTICLE]


def test_a_heading_and_bullets_with_no_full_stops_stand_alone(context):
    points = ["Cheaper power for the farms", "Fewer floods in spring", "Work for the town"]
    page = lines(["What the dam brings", *(f"• {p}" for p in points), *textwrap.wrap(ARTICLE, 80)])
    document = read(printed(page), context)
    assert document.text.split("\n\n") == ["What the dam brings", *points, ARTICLE]
    assert blocks(document, "item") == points


def test_the_short_lines_of_slides_are_candidates(context):
    points = ["Cheaper power", "Fewer floods in the spring", "Work for the town"]
    slide = [line("The dam", size=32), *lines(points, y=200, size=12)]
    assert blocks(read(printed(slide), context)) == points


def test_a_label_in_a_figure_is_no_heading_but_one_above_a_figure_is(context):
    page = [
        heading("Planning", 80),
        *wrapped(y=100),
        heading("Building", 230),
        line("Rules for the gates", 200, 270, 11, BOLD),
        line("Open in spring", 200, 300, 7),
        line("Figure 1: How the gates are worked.", y=340),
        *wrapped(y=380),
    ]
    assert blocks(read(printed(page), context), "heading") == ["Planning", "Building"]


def test_headings_one_under_the_other_stay_apart(context):
    titles = ["3. The dam", "3.1 Who asked ‘why?’"]
    page = [heading(titles[0], 80), heading(titles[1], 95), *wrapped(y=120)]
    assert blocks(read(printed(page), context), "heading") == titles


def test_code_in_capitals_is_neither_heading_nor_prose(context):
    code = line("WHEN GATE_IS_OPEN AND THE LEVEL OF THE RIVER = 1", y=230)
    document = read(printed([*wrapped(), code]), context)
    assert blocks(document, "heading", "paragraph") == [ARTICLE]


def test_the_years_of_a_timeline_are_no_line_numbers(context):
    rows = [f"{year} {sentence}" for year, sentence in enumerate(SENTENCES, 2001)]
    text = read(printed(lines(rows)), context).text
    assert all(row in text for row in rows)


def test_an_appendix_in_the_type_of_the_text_ends_the_references(context):
    entry, appendix = "Example, A. (2020). Dams.", f"Appendix 1: Costs. {SENTENCES[0]}"
    page = [*wrapped(), heading("References", 230), line(entry, y=250), line(appendix, y=290)]
    assert blocks(read(printed(page), context)) == [ARTICLE, appendix]
