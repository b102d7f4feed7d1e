"""Small office files, written part by part."""

import struct
from io import BytesIO
from itertools import accumulate
from zipfile import ZIP_DEFLATED, ZipFile

import pptx

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT_WORD = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(parts, method=ZIP_DEFLATED):
    output = BytesIO()
    with ZipFile(output, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def _links(targets):
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{links}</Relationships>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{run(text)}</w:p>"


def docx(body, main="document.xml", namespace=WORD, prolog="", files=None, **others):
    """`others` are further parts, such as `styles`, each named for its kind. `files` are whole."""
    spaces = (
        f'xmlns:w="{namespace}" xmlns:mc="urn:compatibility" xmlns:m="urn:math" xmlns:r="urn:r"'
    )
    files = files or {}
    links = {kind: f"{kind}1.xml" for kind in others} | {name: name for name in files}
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": _links({"officeDocument": f"/word/{main}"}),
            f"word/{main}": f"{prolog}<w:document {spaces}><w:body>{body}</w:body></w:document>",
            f"word/_rels/{main}.rels": _links(links),
            **{f"word/{name}": content for name, content in files.items()},
            **{f"word/{k}1.xml": f"<w:{k} {spaces}>{xml}</w:{k}>" for k, xml in others.items()},
        }
    )


def saved(presentation):
    output = BytesIO()
    presentation.save(output)
    return output.getvalue()


def deck(paragraphs):
    presentation = pptx.Presentation()
    for text in paragraphs:
        presentation.slides.add_slide(presentation.slide_layouts[1]).placeholders[1].text = text
    return saved(presentation)


def open_document(kind, body, prolog="", styles="", parts=None):
    names = {name: name for name in ("office", "text", "table", "style", "presentation")}
    names |= {"draw": "drawing", "svg": "svg-compatible", "xlink": "xlink"}
    spaces = " ".join(f'xmlns:{prefix}="{_ODF}:{name}:1.0"' for prefix, name in names.items())
    content = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"{prolog}<office:document-content {spaces}>{content}"
            "</office:document-content>",
            **(parts or {}),
        }
    )


def odt(body, prolog=""):
    return open_document("text", body, prolog)


def odp(paragraphs):
    """Each slide has its number, as Impress stores it."""
    box = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>".format
    number = box("<text:page-number>&lt;number&gt;</text:page-number>")
    slides = (f"<draw:page>{box(text)}{number}</draw:page>" for text in paragraphs)
    return open_document("presentation", "".join(slides))


def ods(rows):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    data = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return open_document("spreadsheet", f"<table:table>{data}</table:table>")


def epub(chapters, prolog="", parts=None):
    """The files are stored in reverse, so only the spine gives the reading order."""
    numbers = range(len(chapters))
    kind = "application/xhtml+xml"
    items = "".join(f'<item id="c{n}" href="c{n}.xhtml" media-type="{kind}"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '{}<html xmlns="http://www.w3.org/1999/xhtml"><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:'
            'container"><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://'
            'purl.org/dc/elements/1.1/"><dc:creator>Valley Council</dc:creator></metadata>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"c{n}.xhtml": page.format(prolog, chapters[n]) for n in reversed(numbers)},
            **(parts or {}),
        }
    )


def rtf(paragraphs):
    body = "".join(rf"\pard {text}\par " for text in paragraphs)
    return rf"{{\rtf1\ansi\ansicpg1252{{\fonttbl{{\f0 Arial;}}}}{body}}}".encode()


def doc(paragraphs, runs=()):
    """A Word 97 file whose text is one piece of UTF-16. A run is its length and its properties."""
    text = "".join(f"{line}\r" for line in paragraphs)
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, 2048, 0)
    header = bytearray(2048)
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, 193, 0x1204)
    for offset, value in {32: 14, 62: 22, 76: len(text), 152: 93, 422: len(pieces)}.items():
        struct.pack_into("<H", header, offset, value)
    if runs:
        bounds = list(accumulate((2 * length for length, _ in runs), initial=2048))
        page, places = 1536, range(252, 0, -2)[: len(runs)]
        offsets = [place if run[1] else 0 for place, run in zip(places, runs, strict=True)]
        struct.pack_into(f"<{len(bounds)}I{len(runs)}B", header, page, *bounds, *offsets)
        for place, (_, properties) in zip(places, runs, strict=True):
            struct.pack_into("B3s", header, page + 2 * place, len(properties), properties)
        header[page + 511] = len(runs)
        struct.pack_into("<II", header, 250, len(pieces), 12)
        pieces += struct.pack("<III", bounds[0], bounds[-1], 3)
    return compound({"1Table": pieces, "WordDocument": header + text.encode("utf-16-le")})


def ppt(paragraphs, styles=None):
    """A PowerPoint 97 file that has its slides' text in the outline, and "*" for their numbers."""

    def record(kind, data, version=0):
        return struct.pack("<HHI", version, kind, len(data)) + data

    def text(words):
        shown = record(3999, struct.pack("<I", 4)) + record(4000, words.encode("utf-16-le"))
        return shown + (record(4001, styles[words]) if words in (styles or {}) else b"")

    slides = b"".join(record(1011, bytes(20)) + text(words) + text("*") for words in paragraphs)
    return compound({"PowerPoint Document": record(1000, record(4080, slides, 15), 15)})


def msg(body):
    """With a subject and a body. Each stream is of one size, so spaces fill them out."""
    texts = {0x0037: "Dredging", 0x1000: body}
    table = b"".join(struct.pack("<HHIII", 0x1F, id, 6, 4098, 0) for id in texts)
    streams = {
        f"__substg1.0_{id:04X}001F": text.ljust(2048).encode("utf-16-le")
        for id, text in texts.items()
    }
    return compound(streams | {"__properties_version1.0": bytes(32) + table})


def compound(streams):
    """An OLE compound file of up to three streams, shortest name first, 4,096 bytes each."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE

    def entry(name, kind, right=free, child=free, start=end, size=0):
        label = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBB3I36xIQ", label, len(label), kind, 1, free, right, child, start, size
        )

    table, directory = [0xFFFFFFFD, end], entry("Root Entry", 5, child=1)
    for number, name in enumerate(streams, 1):
        right = number + 1 if number < len(streams) else free
        directory += entry(name, 2, right, start=len(table), size=4096)
        table += [*range(len(table) + 1, len(table) + 8), end]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    header += struct.pack("<5H10x9I", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, end, 0, end, 0, 0)
    sectors = [header, struct.pack(f"<{len(table)}I", *table)]
    return (
        b"".join(sector.ljust(512, b"\xff") for sector in sectors)
        + directory.ljust(512, b"\0")
        + b"".join(bytes(stream).ljust(4096, b"\0") for stream in streams.values())
    )


def xlsx(*sheets):
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    data = ["".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows) for rows in sheets]
    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="Part {n}" sheetId="{n}" r:id="s{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="s{n}" Type="{_RELATIONSHIPS}/worksheet" Target="sheet{n}.xml"/>'
        for n in numbers
    )
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": _links({"officeDocument": "xl/workbook.xml"}),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{_RELATIONSHIPS}"><sheets>'
            f"{listed}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": _links({}).replace("</", f"{links}</"),
        }
        | {
            f"xl/sheet{n}.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>"
            for n, rows in enumerate(data, 1)
        }
    )
