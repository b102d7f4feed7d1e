import pptx
import pytest
from pptx.util import Inches

from tests.office_files import deck, saved
from tests.reading import kinds, read, refusal, texts


def test_slides_are_read_in_shown_order_with_notes_and_numbers():
    presentation = pptx.Presentation()
    for title in ("Costs", "Withdrawn", "The dam"):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = f"{title} in brief"
    first, hidden, _ = presentation.slides
    first.notes_slide.notes_text_frame.text = "The loan runs for ten years."
    first.shapes.add_group_shape().shapes.add_textbox(
        0, 6_200_000, 9**7, 9**5
    ).text = "Nine million"
    row = first.shapes.add_table(1, 2, 0, 6_400_000, 9**7, 9**5).table.rows[0]
    row.cells[0].text, row.cells[1].text = "Wall", "6"
    hidden.element.set("show", "0")
    order = presentation.element.sldIdLst
    order[:] = reversed(order)

    document = read(saved(presentation))

    assert kinds(document) == [
        ("heading", "The dam"),
        ("item", "The dam in brief"),
        ("heading", "Costs"),
        ("item", "Costs in brief"),
        ("item", "Nine million"),
        ("aside", "Wall | 6"),
        ("paragraph", "The loan runs for ten years."),
    ]
    assert [document.page_at(block.start) for block in document.blocks] == [1, 1, 3, 3, 3, 3, 3]
    assert (document.title, document.page_count) == ("The dam", 3)


def test_too_many_slides_are_refused():
    error = refusal(deck(["One", "Two", "Three"]), settings={"max_pages": 2})
    assert error.code == "too_large"
    assert "GISTMILL_MAX_PAGES" in error.message


@pytest.mark.parametrize(
    "places",
    [
        {"C": (0, 4), "A": (0, 0), "B": (0, 2)},
        {"B": (0, 2), "A": (0, 0), "D": (4, 2), "C": (4, 0)},
        {"A": (0, 0), "B": (4, 0), "D": (4, 2), "C": (0, 2)},
    ],
    ids=["stack", "columns", "rows"],
)
def test_boxes_are_read_as_they_are_laid_out(places):
    presentation = pptx.Presentation()
    shapes = presentation.slides.add_slide(presentation.slide_layouts[6]).shapes
    for text, (left, top) in places.items():
        shapes.add_textbox(*map(Inches, (left, top, 3, 1))).text = text
    hidden = shapes.add_textbox(0, 0, 9, 9)
    hidden.text = "We would take less."
    hidden.element.nvSpPr.cNvPr.set("hidden", "1")
    assert texts(read(saved(presentation))) == sorted(places)
