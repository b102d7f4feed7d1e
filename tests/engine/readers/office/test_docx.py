import pytest

from gistmill_shared.captions import srt
from tests.office_files import STRICT_WORD, docx, paragraph, rtf, run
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
    assert document.duration == 64
    titled = read(docx(f"<w:p>{run('Planning')}</w:p>{body}<w:p>{run('Ana left')}</w:p>"))
    assert srt(titled) == srt(document)


def test_a_document_of_pictures_has_no_text():
    assert refusal(docx("<w:p><w:r><w:drawing/></w:r></w:p>")).code == "no_text"


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def field(code):
    return mark("begin") + f"<w:r><w:instrText>{code}</w:instrText></w:r>"


def mark(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (f"<m:f><m:fPr/><m:num>{math(3)}</m:num><m:den>{math(4)}</m:den></m:f>", "3/4"),
        (f"{math(2)}<m:f><m:num>{math(1)}</m:num><m:den>{math(2)}</m:den></m:f>", "2 1/2"),
        (f"<m:f><m:num>{math('a+1')}</m:num><m:den>{math(2)}</m:den></m:f>", "(a+1)/2"),
        (f"<m:sSup><m:e>{math(10)}</m:e><m:sup>{math(0.5)}</m:sup></m:sSup>", "10^0.5"),
        (f"{math(3)}<m:rad><m:deg/><m:e>{math(2)}</m:e></m:rad>", "3√2"),
    ],
)
def test_a_formula_keeps_its_numbers_apart(formula, shown):
    body = f"<w:p>{run('It is ')}<m:oMath>{formula}</m:oMath>{run(' of it.')}</w:p>"
    assert read(docx(body)).text == f"It is {shown} of it."


def test_a_formula_in_a_field_and_a_sign_in_the_symbol_font_are_read():
    minus = '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>'
    body = run("It is ") + minus + field(r" EQ \f(3,4)") + mark("end") + run(".")
    assert read(docx(f"<w:p>{body}</w:p>")).text == "It is −3/4."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("chunk.html", "<html><body><p>It powers <b>two</b> towns.</p></body></html>"),
        ("chunk.mht", "Content-Type: text/html\n\n<p>It powers two towns.</p>"),
        ("chunk.rtf", rtf(["It powers two towns."])),
        ("chunk.txt", "It powers two towns."),
        ("chunk.docx", docx(paragraph("It powers two towns."))),
    ],
)
def test_an_embedded_file_is_read_in_its_place(name, content):
    body = f'{paragraph(OPENED)}<w:altChunk r:id="{name}"/>{paragraph("It works.")}'
    assert texts(read(docx(body, files={name: content}))) == [
        OPENED,
        "It powers two towns.",
        "It works.",
    ]


def test_smartart_is_read_in_its_place():
    data = "<dataModel><pt><t><p><r><t>Two towns</t></r></p></t></pt></dataModel>"
    body = f'<w:p><w:r><w:drawing><relIds r:dm="data"/></w:drawing></w:r></w:p>{paragraph(OPENED)}'
    found = kinds(read(docx(body, files={"data": data.replace("Model>", 'Model xmlns="d">', 1)})))
    assert found == [("item", "Two towns"), ("paragraph", OPENED)]


def test_a_drop_cap_joins_capitals_too():
    initial = f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("T")}</w:p>'
    assert texts(read(docx(initial + paragraph("HE DAM opened.")))) == ["THE DAM opened."]


def test_a_forms_answers_are_read_and_its_prompts_are_not():
    box = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    choices = '<w:result w:val="1"/><w:listEntry w:val="Shut"/><w:listEntry w:val="Open"/>'
    menu = f'<w:fldChar w:fldCharType="begin"><w:ffData><w:ddList>{choices}</w:ddList></w:ffData>'
    body = (
        box("", paragraph(OPENED))
        + box("<w:showingPlcHdr/>", paragraph("Click here.") * 2)
        + f"<w:p><w:r>{menu}</w:fldChar></w:r>{mark('end')}</w:p>"
    )
    assert texts(read(docx(body))) == [OPENED, "Open"]


@pytest.mark.parametrize(
    "listing",
    [
        f"<w:p>{field(' ADDIN ZOTERO_BIBL {}')}{run('Dams.')}</w:p>"
        f"<w:p>{run('Weirs.')}{mark('end')}</w:p>",
        "<w:sdt><w:sdtPr><w:bibliography/></w:sdtPr><w:sdtContent>"
        f"{paragraph('Dams.')}{paragraph('Weirs.')}</w:sdtContent></w:sdt>",
    ],
    ids=["field", "control"],
)
def test_a_citation_managers_list_is_an_aside(listing):
    found = kinds(read(docx(listing + paragraph(OPENED))))
    assert found == [("aside", "Dams."), ("aside", "Weirs."), ("paragraph", OPENED)]


def test_the_title_style_gives_the_title_and_headings_have_levels():
    body = paragraph("The dam", "Title") + paragraph("Costs", "Heading2") + paragraph(OPENED)
    document = read(docx(body))
    assert (document.title, document.heading_levels) == ("The dam", {0: 0, 9: 2})
    assert read(docx(paragraph(OPENED) * 40 + paragraph("Annex", "Title"))).title is None
