import inspect
import re

import anydoc

from gistmill_engine.readers.office import converted
from tests.office_files import compound, doc, ppt, rtf, xlsx
from tests.reading import kinds, read, refusal, texts


def test_rtf_escapes_become_characters_and_headers_are_left_out():
    content = rtf([r"{\header Confidential\par}The caf\'e9 costs \u8364?5."])
    assert texts(read(content)) == ["The café costs €5."]


def test_an_rtfs_deletions_are_gone_and_its_title_and_ruby_are_read():
    ruby = r"{\field{\*\fldinst { EQ \\* jc3 \\o\\al(\\s\\up 10(oh-pend),opened)}}{\fldrslt {}}}"
    styles = r"{\stylesheet{\s7\fs52 Title;}}\s7 The dam"
    document = read(rtf([styles, r"It {\deleted shut}\v or not \v0 " + ruby + r" at C:\\v."]))
    assert (document.title, texts(document)[1]) == ("The dam", r"It opened at C:\v.")


def test_a_docs_deletions_are_gone_and_its_ruby_is_read():
    text = "It shut\x13EQ \\o\\ad(\\s\\up 9(oh-pend),opened)\x15."
    assert (
        read(doc([text], [(3, b""), (4, b"\0\x08\1"), (len(text) - 6, b"")])).text == "It opened."
    )


def test_a_spreadsheet_takes_a_column():
    rows = [("Pros", "Cons"), ("It boils water fast.", "The lid is too stiff.")]
    assert texts(read(xlsx(rows), column="cons")) == ["The lid is too stiff."]


def test_sheets_with_the_same_columns_are_all_read_and_others_are_reported():
    header, said = ("id", "review"), ["It boils fast.", "The lid is stiff.", "It leaks a bit."]
    march, april = [header, (1, said[0])], [("April",), header, (2, said[1]), (3, said[2])]
    assert read(xlsx(march, april)).warnings == []
    document = read(xlsx(march, [("Total", 3)], april))
    assert texts(document) == said
    assert [warning.code for warning in document.warnings] == ["unread_sheet"]


def test_a_locked_file_says_so():
    error = refusal(compound({"EncryptionInfo": b"x", "EncryptedPackage": b"x"}))
    assert error.code == "password_required"


def test_a_short_bold_paragraph_is_a_heading():
    content = rtf([r"{\b The dam}", r"{\b It opened.}", r"{\b Two} towns"])
    assert [kind for kind, _ in kinds(read(content))] == ["heading", "paragraph", "paragraph"]


def test_slide_numbers_are_left_out():
    assert texts(read(ppt(["It opened."]))) == ["It opened."]


def test_only_anydocs_native_code_is_called():
    """Its functions in Python are the ones that can send a file to its maker."""
    used = set(re.findall(r"\banydoc\.(\w+)\(", inspect.getsource(converted)))
    assert used
    assert all(inspect.isbuiltin(getattr(anydoc, name)) for name in used)
