import csv
import json
from io import StringIO

import pytest

from tests.reading import read, refusal, texts

REVIEWS = [
    "The kettle boils fast, and it is quiet; I like it.",
    'The "safety" lid broke within a week',
    "Très bien, the handle stays cool.",
    "Too small for a family of five.",
]
HEADER = ["Review ID", "Title", "Review Text", "Rating"]
ROWS = [[n, f"My thoughts on kettle {n}", text, 4.5] for n, text in enumerate(REVIEWS)]


def written(rows, **dialect):
    output = StringIO()
    csv.writer(output, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return output.getvalue()


CLEAN = written([HEADER, *ROWS])
RECORDS = [{"id": n, "review": {"text": text}} for n, text in enumerate(REVIEWS)]
SAVED = {
    "clean": CLEAN,
    "semicolons": written([HEADER, *ROWS], delimiter=";"),
    "tabs-utf-16": written([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "pipes": written([HEADER, *ROWS], delimiter="|"),
    "excel-hint": "sep=;\n" + written([HEADER, *ROWS], delimiter=";"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "all-quoted": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "escaped": written([HEADER, *ROWS], doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "upper-case": written([[name.upper() for name in HEADER], *ROWS]),
    "empty-rows": written([[], HEADER, [""] * 4, *ROWS[:2], [], *ROWS[2:], [""] * 4]),
    "title": "Customer reviews\n\n" + CLEAN,
    "padded-title": written([["Kettle reviews", "", "", ""], ["Exported", "May", "", ""]]) + CLEAN,
    "repeated-header": written([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "unnamed-index": written([["", "Remarks"], *enumerate(REVIEWS)]),
    "no-header": written([[n, text, 5] for n, text in enumerate(REVIEWS)]),
    "line-breaks": CLEAN.replace("fast, and", "fast,\n\nand").replace("small ", "small<br />"),
    "abbreviated": written([["Sr. No.", "2024", "Comment", "Stars"], *ROWS]),
    "commented-jsonl": "// exported in May\n" + "\n".join(map(json.dumps, RECORDS)),
    "jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "json": json.dumps({"count": 4, "reviews": RECORDS}, indent=1),
}


@pytest.mark.parametrize("way", SAVED)
def test_reviews_saved_any_way_give_the_same_passages(way):
    assert texts(read(SAVED[way])) == REVIEWS


@pytest.mark.parametrize(
    "content",
    [
        written([["review"], *zip(REVIEWS)]),
        "review\n" + "\n".join(REVIEWS),
        written(zip(REVIEWS)),
        "stars,review\n" + "".join(f"5,{text}\n" for text in REVIEWS),
        written(enumerate(REVIEWS)),
        "Kettle reviews, May 2024\n\n" + written([["id", "review"], *enumerate(REVIEWS)]),
    ],
    ids=["one-column", "one-unquoted", "one-no-header", "unquoted-last", "two-no-header", "title"],
)
def test_narrow_and_hand_typed_tables_keep_their_commas(content):
    assert texts(read(content, "reviews.csv")) == REVIEWS


def test_semicolons_win_over_the_commas_in_the_text():
    reviews = ["Fast, quiet, and cheap.", "Loud, slow, and ugly.", "Small, light, and red."]
    assert texts(read("".join(f"5;{text}\n" for text in reviews), "reviews.csv")) == reviews


def test_a_space_after_each_comma_is_allowed():
    content = 'id, review, stars\n1, "It is fast, really.", 5\n2, It is too loud., 2\n'
    assert texts(read(content)) == ["It is fast, really.", "It is too loud."]


def test_a_quote_in_tab_separated_text_is_only_text():
    reviews = ['"Quiet is not the word for it.', 'The 5" lid is stiff.']
    assert texts(read("id\ttext\n" + "".join(f"1\t{text}\n" for text in reviews))) == reviews


@pytest.mark.parametrize("column", ["Title", "title", "2"])
def test_column_picks_another(column):
    assert texts(read(CLEAN, column=column)) == [row[1] for row in ROWS]


def test_a_surveys_long_question_can_be_named():
    question = "Please tell us in your own words what you think of the kettle."
    assert texts(read(written([["id", question], *enumerate(REVIEWS)]), column=question)) == REVIEWS


def test_reviews_of_one_word_are_read():
    assert texts(read("stars,review\n5,Superb\n1,Awful\n")) == ["Superb", "Awful"]


def test_text_without_spaces_is_found():
    reviews = ["水壶烧水很快，也很安静。", "盖子一个星期就坏了。"]
    assert texts(read(written([["编号", "意见"], *enumerate(reviews)]))) == reviews


@pytest.mark.parametrize(
    ("rows", "options", "code"),
    [
        ([[text, text[::-1]] for text in REVIEWS], {}, "unsupported_option"),
        ([[1, text] for text in REVIEWS], {"column": "verdict"}, "unsupported_option"),
        ([[1, 2], [3, 4], [5, 6]], {}, "no_text"),
    ],
    ids=["ambiguous", "unknown", "numbers"],
)
def test_an_unclear_column_lists_the_columns(rows, options, code):
    error = refusal(written([["Pros", "Cons"], *rows]), **options)
    assert error.code == code
    assert "“Pros”, “Cons”" in error.message


@pytest.mark.parametrize(
    "content",
    [
        'text,stars\nIt boils fast.,5\n"It is loud, sadly.,2\nIt is small.,3\n',
        'stars,text\n5,It boils fast.\n2,"It is loud.\n3,It is small.\n4,"Cheap, too."\n',
        "text,stars\nIt boils fast.,5\nIt is loud, sadly.,2\nIt is small.,3\n",
        '{"text": "It boils fast."}\n\n{"text": "It is\n{"text": "It is small."}\n',
    ],
    ids=["open-quote", "open-quote-last", "unquoted-comma", "json"],
)
def test_a_broken_row_is_named_by_its_line(content):
    error = refusal(content)
    assert error.code == "corrupt_file"
    assert "line 3" in error.message.lower()


def test_entities_become_characters_and_missing_values_are_no_reviews():
    rows = "id,review\n1,Tom &amp; I think it&#39;s good.\n2,N/A\n3,null\n4,See a.org/?x&copy=1.\n"
    assert texts(read(rows)) == ["Tom & I think it's good.", "See a.org/?x&copy=1."]


def test_a_reviews_emphasis_is_not_read_as_text():
    content = "id,review\n1,<p>It boils <b>fast</b>.</p><p>Use 1 < 2 cups.</p>\n2,It leaks a lot.\n"
    assert read(content, "reviews.csv").text.startswith("It boils fast. Use 1 < 2 cups.")
