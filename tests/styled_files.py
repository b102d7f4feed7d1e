"""The same styled text, written in every format that has styles.

A paragraph is a string in which ^{...} is raised, _{...} lowered, -{...} struck, and ?{...} hidden.
"""

import re
import struct

import pptx

from tests import office_files
from tests.office_files import open_document
from tests.printing import printed

_RUN = re.compile(r"([-^_?])\{(.*?)\}")


def runs(paragraph):
    first, *rest = _RUN.split(paragraph)
    found = [("", first)]
    for sign, text, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        found += [(sign, text), ("", after)]
    return [(sign, text) for sign, text in found if text]


def _each(paragraphs, paragraph, run, settings):
    return "".join(
        paragraph.format("".join(run.format(settings.get(s, ""), text) for s, text in runs(each)))
        for each in paragraphs
    )


_WORD = {
    "^": '<w:vertAlign w:val="superscript"/>',
    "_": '<w:vertAlign w:val="subscript"/>',
    "-": "<w:strike/>",
    "?": "<w:vanish/>",
}
_NAMES = {"^": "up", "_": "down", "-": "struck", "?": "secret"}


def docx(paragraphs):
    run = office_files.run("{1}", "{0}")
    return office_files.docx(_each(paragraphs, "<w:p>{}</w:p>", run, _WORD))


def docx_by_styles(paragraphs):
    styles = "".join(
        f'<w:style w:styleId="{name}0"><w:rPr>{_WORD[sign]}</w:rPr></w:style>'
        f'<w:style w:styleId="{name}"><w:basedOn w:val="{name}0"/></w:style>'
        for sign, name in _NAMES.items()
    )
    run = office_files.run("{1}", '<w:rStyle w:val="{0}"/>')
    return office_files.docx(_each(paragraphs, "<w:p>{}</w:p>", run, _NAMES), styles=styles)


def _open_document(kind, paragraph, paragraphs, body="{}"):
    settings = {
        "^": 'style:text-position="33% 58%"',
        "_": 'style:text-position="sub 58%"',
        "-": 'style:text-line-through-style="solid"',
        "?": 'text:display="none"',
    }
    styles = "".join(
        f'<style:style style:family="text" style:name="{name}">'
        f"<style:text-properties {settings[sign]}/></style:style>"
        for sign, name in _NAMES.items()
    )
    run = '<text:span text:style-name="{}">{}</text:span>'
    return open_document(
        kind, body.format(_each(paragraphs, paragraph, run, _NAMES)), styles=styles
    )


def odt(paragraphs):
    return _open_document("text", "<text:p>{}</text:p>", paragraphs)


def odp(paragraphs):
    slide = "<draw:page><draw:rect><text:p>{}</text:p></draw:rect></draw:page>"
    return _open_document("presentation", slide, paragraphs)


def rtf(paragraphs):
    words = {"": r"\i ", "^": r"\super ", "_": r"\sub ", "-": r"\strike ", "?": r"\v "}
    return office_files.rtf([_each([each], "{}", "{{{}{}}}", words) for each in paragraphs])


def doc(paragraphs):
    codes = {"": b"6\x08\1", "^": b"H*\1", "_": b"H*\2", "-": b"7\x08\1", "?": b"<\x08\1"}
    found = [run for each in paragraphs for run in runs(each + "\r")]
    texts = [_RUN.sub(r"\2", each) for each in paragraphs]
    return office_files.doc(texts, [(len(text), codes[sign]) for sign, text in found])


def deck(paragraphs):
    settings = {"^": {"baseline": "30000"}, "_": {"baseline": "-25000"}, "": {"baseline": "0"}}
    presentation = pptx.Presentation()
    for each in paragraphs:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        for sign, text in runs(each):
            run = slide.placeholders[1].text_frame.paragraphs[0].add_run()
            run.text = text
            run._r.get_or_add_rPr().attrib.update(settings.get(sign, {"strike": "sngStrike"}))
    return office_files.saved(presentation)


def ppt(paragraphs):
    settings = {"": (0, 0), "^": (0x80000, 30), "_": (0x80000, -25)}
    styles = {}
    for each in paragraphs:
        text = _RUN.sub(r"\2", each)
        styles[text] = struct.pack("<IHI", len(text) + 1, 0, 0)
        for sign, words in runs(each + "\r"):
            mask, value = settings.get(sign, (0x100, 0x100))
            styles[text] += struct.pack("<IIh", len(words), mask or 1, value)
    return office_files.ppt(list(styles), styles)


def xlsx(paragraphs):
    settings = {"^": '<vertAlign val="superscript"/>', "_": '<vertAlign val="subscript"/>', "": ""}
    run = '</t><r><rPr>{}</rPr><t xml:space="preserve">{}</t></r><t>'
    cells = (
        _each([each], "{}", run, settings | dict.fromkeys("-?", "<strike/>")) for each in paragraphs
    )
    return office_files.xlsx([("review",), *zip(cells)])


def ods(paragraphs):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    row, table = f"<table:table-row>{cell}</table:table-row>", "<table:table>{}</table:table>"
    return _open_document("spreadsheet", row, ["review", *paragraphs], table)


def _tagged(paragraph):
    tags = {"^": "sup", "_": "sub", "-": "strike", "?": "span style='DISPLAY: none'"}
    return _RUN.sub(lambda run: f"<{tags[run[1]]}>{run[2]}</{tags[run[1]].split()[0]}>", paragraph)


def html(paragraphs):
    return f"<html><body>{''.join(f'<p>{_tagged(each)}</p>' for each in paragraphs)}</body></html>"


def html_by_classes(paragraphs):
    sheet = (
        ".up{vertical-align:super} span.down { vertical-align: sub } .secret, #x {display: none}"
        ".struck{color:red;text-decoration:line-through} @media print { .shown {display:none} }"
    )
    body = _each(paragraphs, "<p class='shown'>{}</p>", "<span class='{}'>{}</span>", _NAMES)
    return f"<html><head><style>{sheet}</style></head><body>{body}</body></html>"


def markdown(paragraphs):
    return "# The dam\n\n" + "\n\n".join(map(_tagged, paragraphs))


def epub(paragraphs):
    return office_files.epub(["".join(f"<p>{_tagged(each)}</p>" for each in paragraphs)])


def pdf(paragraphs):
    def draw(canvas):
        for row, each in enumerate(paragraphs):
            x, y = 72, 640 - 55 * row
            for sign, words in runs(each):
                size = 7 if sign in ("^", "_") else 11
                text = canvas.beginText(x, y + {"^": 4, "_": -2}.get(sign, 0))
                text.setFont("Helvetica", size)
                text.setFillGray(sign == "?")
                text.textOut(words)
                canvas.drawText(text)
                start, x = x, x + canvas.stringWidth(words, "Helvetica", size)
                if sign == "-":
                    canvas.line(start, y + 3, x, y + 3)

    return printed([draw])


WRITERS = {
    write.__name__: write
    for write in (
        docx,
        docx_by_styles,
        odt,
        odp,
        rtf,
        doc,
        deck,
        html,
        html_by_classes,
        markdown,
        epub,
        pdf,
        ppt,
        xlsx,
        ods,
    )
}
