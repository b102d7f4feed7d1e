import pytest

import gistmill
from tests.office_files import docx, epub, paragraph
from tests.reading import kinds, read, texts
from tests.samples import ARTICLE

ENTRY = "Example, A. (2020). How the dams of the north were built. Valley Press."
LICENCE = "This book is for the use of anyone anywhere at no cost."
SAVED_AS = {
    "docx": lambda *parts: docx(
        paragraph(parts[0]) + paragraph(parts[1], "Heading1") + paragraph(parts[2])
    ),
    "txt": "{}\n\n{}\n\n{}".format,
    "md": "{}\n\n## {}\n\n{}".format,
    "html": "<html><body><main><p>{}</p><h2>{}</h2><p>{}</p></main></body></html>".format,
}


def prose(content):
    return [text for kind, text in kinds(read(content)) if kind in ("paragraph", "item")]


@pytest.mark.parametrize("format", SAVED_AS)
def test_a_reference_list_is_no_candidate(format):
    assert prose(SAVED_AS[format](ARTICLE, "References", ENTRY)) == [ARTICLE]


def test_submitted_texts_reference_list_is_no_candidate():
    text = SAVED_AS["txt"](ARTICLE, "References", ENTRY)
    assert gistmill.summarize(text, percent=100).summary == ARTICLE


@pytest.mark.parametrize(
    "entries",
    [f"Valley Water Annual Report 2020\n\n{ENTRY}", "[1] A. Example. Dams. In press.\n[2] Ibid."],
)
def test_short_and_undated_entries_are_citations_too(entries):
    assert prose(SAVED_AS["txt"](ARTICLE, "References", entries)) == [ARTICLE]


@pytest.mark.parametrize("heading", ["References", "Index"])
def test_prose_that_mentions_years_is_no_reference_list(heading):
    text = "In 2021 it was at its highest since 2019, and we expect a fall in 2027."
    assert prose(SAVED_AS["txt"](ARTICLE, heading, text)) == [ARTICLE, text]


@pytest.mark.parametrize("format", ["md", "txt"])
def test_a_manuals_chapter_on_references_is_prose(format):
    lesson = "A reference is another name for a variable."
    assert prose(SAVED_AS[format](ARTICLE, "References", lesson)) == [ARTICLE, lesson]


@pytest.mark.parametrize("save", ["\n\n".join, lambda parts: epub([f"<p>{p}</p>" for p in parts])])
def test_project_gutenbergs_licence_is_no_candidate(save):
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK THE DAM ***".format
    assert prose(save([LICENCE, mark("START"), ARTICLE, mark("END"), LICENCE])) == [ARTICLE]


@pytest.mark.parametrize("format", SAVED_AS)
@pytest.mark.parametrize("heading", ["Sources", "Notes", "Further reading"])
def test_citations_under_other_headings_are_no_candidates(heading, format):
    entry = "Valley Water. “How the dams of the north were built.” Valley Press, 2020."
    assert prose(SAVED_AS[format](ARTICLE, heading, entry)) == [ARTICLE]


@pytest.mark.parametrize("heading", ["Sources", "Notes", "Copyright"])
def test_prose_under_those_headings_stays(heading):
    text = "From March 2020 the council owns the plans, and pays for them out of its rates."
    assert prose(SAVED_AS["md"](ARTICLE, heading, text)) == [ARTICLE, text]


def test_a_filings_page_break_does_not_cut_a_sentence():
    text = "The dam was opened on Monday after six\n\n     -4-\n<PAGE>   5\n\nyears of work.\n"
    (block,) = texts(read(text))
    assert " ".join(block.split()) == "The dam was opened on Monday after six years of work."
