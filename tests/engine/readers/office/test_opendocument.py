from tests.office_files import odp, odt, open_document
from tests.reading import kinds, read, refusal, texts


def test_headings_items_notes_and_the_title_are_kept():
    note = (
        "<text:note><text:note-citation>1</text:note-citation><text:p>Or so.</text:p></text:note>"
    )
    body = (
        '<text:p text:style-name="Title">The dam</text:p>'
        f'<text:h text:outline-level="2">Costs</text:h><text:p>It cost 9{note}.</text:p>'
        "<text:list><text:list-item><text:p>Two towns</text:p></text:list-item></text:list>"
    )
    document = read(odt(body))
    assert kinds(document) == [
        ("heading", "The dam"),
        ("heading", "Costs"),
        ("paragraph", "It cost 9."),
        ("item", "Two towns"),
        ("aside", "Or so."),
    ]
    assert (document.title, document.heading_levels) == ("The dam", {0: 0, 9: 2})


def test_what_is_not_shown_is_left_out():
    secret = "<text:p>We would take less.</text:p>"
    body = (
        f"<text:tracked-changes>{secret}</text:tracked-changes>"
        f'<text:section text:display="none">{secret}</text:section>'
        '<text:p><text:hidden-paragraph text:is-hidden="true"/>We would take less.</text:p>'
        f"<text:p>It <office:annotation>{secret}</office:annotation><text:ruby><text:ruby-base>"
        "opened</text:ruby-base><text:ruby-text>oh-pend</text:ruby-text></text:ruby>."
        '<text:hidden-text text:is-hidden="true">We would take less.</text:hidden-text></text:p>'
    )
    assert texts(read(odt(body))) == ["It opened."]


def test_a_formula_is_read_in_its_sentence():
    body = '<text:p>It is <draw:frame><draw:object xlink:href="./O"/></draw:frame> full.</text:p>'
    parts = {"O/content.xml": "<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>"}
    assert read(open_document("text", body, parts=parts)).text == "It is 3/4 full."


def test_slides_are_read_from_the_top_without_the_hidden_ones():
    size = 'svg:width="9cm" svg:height="1cm"'
    box = f'<draw:rect svg:x="1cm" svg:y="{{}}" {size}><text:p>{{}}</text:p></draw:rect>'.format
    hidden = (
        '<style:style style:family="drawing-page" style:name="off">'
        '<style:drawing-page-properties presentation:visibility="hidden"/></style:style>'
    )
    body = (
        f'<draw:page draw:style-name="off">{box("1cm", "Withdrawn")}</draw:page>'
        f"<draw:page>{box('2in', 'Second')}{box('3cm', 'First')}</draw:page>"
    )
    document = read(open_document("presentation", body, styles=hidden))
    assert (texts(document), document.page_at(0)) == (["First", "Second"], 2)


def test_slide_numbers_are_left_out():
    assert texts(read(odp(["It opened."]))) == ["It opened."]


def test_a_locked_file_says_so():
    parts = {"META-INF/manifest.xml": "<encryption-data/>", "content.xml": b"\x8f\x01"}
    assert refusal(open_document("text", "", parts=parts)).code == "password_required"
