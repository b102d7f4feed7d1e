import inspect
import re

import anydoc

from gistmill_engine.readers.office import converted
from tests.office_files import compound, epub, odp, odt, ppt, rtf, xlsx
from tests.reading import kinds, read, refusal, texts


def test_an_odt_keeps_headings_and_items():
    body = (
        '<text:h text:outline-level="1">The dam</text:h><text:p>It opened.</text:p>'
        "<text:list><text:list-item><text:p>Two towns</text:p></text:list-item></text:list>"
    )
    expected = [("heading", "The dam"), ("paragraph", "It opened."), ("item", "Two towns")]
    assert kinds(read(odt(body))) == expected


def test_a_books_contents_are_asides_and_its_author_is_kept():
    document = read(epub(['<p><a href="c1.xhtml">The dam</a></p>', "<p>It <i>opened</i>.</p>"]))
    assert kinds(document) == [("aside", "The dam"), ("paragraph", "It opened.")]
    assert document.author == "Valley Council"


def test_rtf_escapes_become_characters_and_headers_are_left_out():
    content = rtf([r"{\header Confidential\par}The caf\'e9 costs \u8364?5."])
    assert texts(read(content)) == ["The café costs €5."]


def test_a_spreadsheet_takes_a_column():
    rows = [("Pros", "Cons"), ("It boils water fast.", "The lid is too stiff.")]
    assert texts(read(xlsx(rows), column="cons")) == ["The lid is too stiff."]


def test_a_locked_file_says_so():
    error = refusal(compound({"EncryptionInfo": b"x", "EncryptedPackage": b"x"}))
    assert error.code == "password_required"


def test_a_short_bold_paragraph_is_a_heading():
    content = rtf([r"{\b The dam}", r"{\b It opened.}", r"{\b Two} towns"])
    assert [kind for kind, _ in kinds(read(content))] == ["heading", "paragraph", "paragraph"]


def test_slide_numbers_are_left_out():
    assert texts(read(odp(["It opened."]))) == texts(read(ppt(["It opened."]))) == ["It opened."]


def test_only_anydocs_native_code_is_called():
    """Its functions in Python are the ones that can send a file to its maker."""
    used = set(re.findall(r"\banydoc\.(\w+)\(", inspect.getsource(converted)))
    assert used
    assert all(inspect.isbuiltin(getattr(anydoc, name)) for name in used)
