import pytest

from tests.office_files import STRICT_WORD, docx, paragraph, run
from tests.reading import kinds, read, refusal, texts, turns

OPENED = "The dam opened on Monday."
both_readers = pytest.mark.parametrize("reader", ["auto", "docx2txt"])


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


@both_readers
@pytest.mark.parametrize("layout", [{"main": "document2.xml"}, {"namespace": STRICT_WORD}])
def test_word_online_and_strict_files_are_read(layout, reader):
    assert read(docx(paragraph(OPENED), **layout), "report.doc", reader=reader).text == OPENED


@both_readers
def test_tracked_changes_are_read_as_accepted(reader):
    body = (
        f"<w:p><w:moveFrom>{run('It cost little. ')}</w:moveFrom>{run('The dam opened on ')}"
        f"<w:del><w:r><w:delText>Friday</w:delText></w:r></w:del><w:ins>{run('Monday')}</w:ins>"
        f"{run('.')}<w:moveTo>{run(' It cost little.')}</w:moveTo></w:p>"
    )
    assert read(docx(body), reader=reader).text == f"{OPENED} It cost little."


def test_deleted_paragraph_marks_and_rows_are_gone():
    body = (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('The dam opened ')}</w:p>"
        + paragraph("on Monday.")
        + f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Old')}</w:tc></w:tr></w:tbl>"
    )
    assert texts(read(docx(body))) == [OPENED]


@both_readers
def test_a_text_box_is_read_once(reader):
    box = f"<w:txbxContent>{paragraph('It powers two towns.')}</w:txbxContent>"
    body = (
        f"<w:p>{run(OPENED)}<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r></w:p>"
    )
    assert texts(read(docx(body), reader=reader)) == [OPENED, "It powers two towns."]


@both_readers
def test_what_a_reader_does_not_see_in_the_body_is_left_out(reader):
    body = (
        f"<w:p><w:r><w:instrText>PAGEREF _Toc1</w:instrText></w:r>{run('Draft', '<w:vanish/>')}"
        + run(OPENED, '<w:vanish w:val="0"/>')
        + "</w:p>"
    )
    margins = {kind: paragraph("Confidential") for kind in ("header", "footer", "comments")}
    assert read(docx(body, **margins), reader=reader).text == OPENED


def test_styles_mark_headings_items_and_asides_in_any_language():
    names = {"berschrift1": "heading 1", "Verzeichnis1": "toc 1", "Liste": "List Bullet"}
    styles = "".join(
        f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in names.items()
    )
    body = "".join(paragraph(f"Teil {n}", key) for n, key in enumerate(names))
    body += f"<w:p>{run('Costs', '<w:b/>')}</w:p>" + paragraph(OPENED)
    notes = f"<w:footnote>{paragraph('See the minutes.')}</w:footnote>"
    assert kinds(read(docx(body, styles=styles, footnotes=notes))) == [
        ("heading", "Teil 0"),
        ("aside", "Teil 1"),
        ("item", "Teil 2"),
        ("heading", "Costs"),
        ("paragraph", OPENED),
        ("aside", "See the minutes."),
    ]


def test_rows_of_data_are_asides_and_sentences_in_cells_are_text():
    finding = "The wall showed no cracks at the last inspection."
    inner = table([paragraph("Depth"), paragraph("40 m")])
    body = table([paragraph("Cost"), paragraph("9")], [paragraph("Wall"), paragraph(finding)])
    assert kinds(read(docx(body + table([inner])))) == [
        ("aside", "Cost | 9"),
        ("aside", "Wall"),
        ("paragraph", finding),
        ("aside", "Depth | 40 m"),
    ]


def test_a_line_break_ends_a_block_unless_the_sentence_runs_on():
    lines = ["Agenda", "The well", "known dam", "Any other business"]
    body = "<w:p>" + "<w:r><w:br/></w:r>".join(map(run, lines)) + "</w:p>"
    assert texts(read(docx(body))) == ["Agenda", "The well known dam", "Any other business"]


def test_a_teams_transcript_has_times_and_speakers():
    said = [("0:0:0.0 --&gt; 0:0:2.500", "Ana", OPENED), ("0:1:3.0 --&gt; 0:1:4.0", "Ben", "Good.")]
    body = "".join(f"<w:p>{'<w:r><w:br/></w:r>'.join(map(run, lines))}</w:p>" for lines in said)
    document = read(docx(body))
    assert turns(document) == [("Ana", OPENED), ("Ben", "Good.")]
    assert [cue[2:] for cue in document.cues] == [(0, 2.5), (63, 64)]


def test_a_document_of_pictures_has_no_text():
    assert refusal(docx("<w:p><w:r><w:drawing/></w:r></w:p>")).code == "no_text"
