"""Small PDFs and pictures of pages, made on the spot."""

import textwrap
from io import BytesIO

import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from gistmill_engine.context import Source
from gistmill_engine.readers import read_file
from gistmill_shared.schemas.options import Options
from tests.samples import ARTICLE

WIDTH, HEIGHT = 612, 792


def line(text, x=72, y=100, size=10, font="Times-Roman"):
    """A page is a list of these. `y` is the baseline, from the top."""

    def draw(canvas):
        canvas.setFont(font, size)
        canvas.drawString(x, HEIGHT - y, text)

    return draw


def lines(texts, x=72, y=100, size=10, font="Times-Roman"):
    return [line(text, x, y + 1.2 * size * row, size, font) for row, text in enumerate(texts)]


def wrapped(text=ARTICLE, width=80, **place):
    return lines(textwrap.wrap(text, width), **place)


def picture(image):
    return lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, WIDTH, HEIGHT)


def printed(*pages, title=None, author=None, encrypt=None):
    output = BytesIO()
    canvas = Canvas(output, (WIDTH, HEIGHT), encrypt=encrypt)
    canvas.setTitle(title or "untitled")
    canvas.setAuthor(author or "anonymous")
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def photographed(page, dpi=150):
    with pypdfium2.PdfDocument(printed(page)) as pdf:
        return pdf[0].render(dpi / 72, grayscale=True).to_pil().copy()


def saved(image, format="PNG", **options):
    output = BytesIO()
    image.save(output, format, **options)
    return output.getvalue()


def with_meanings(rows, meanings):
    """A page in Helvetica whose character map says that some of its letters mean other things."""
    pairs = "".join(
        f"<{ord(code):02x}> <{meaning.encode('utf-16-be').hex()}>\n"
        for code, meaning in meanings.items()
    )
    character_map = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{len(meanings)} beginbfchar\n{pairs}endbfchar endcmap end end"
    )
    shown = " ".join(f"<{row.encode('latin-1').hex()}> '" for row in rows)
    streams = [f"BT /F 12 Tf 15 TL 72 650 Td {shown} ET", character_map]
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 5 0 R"
        "/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        *(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream" for stream in streams),
    ]
    return assembled(objects)


def assembled(objects):
    """A PDF of these objects, of which the first is the catalog."""
    size = len(objects) + 1
    text, table = "%PDF-1.4\n", f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    return (
        f"{text}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF".encode()
    )


def read(content, context, **options):
    file = context.scratch() / "report"
    file.write_bytes(content)
    return read_file(Source("report", file=file), Options(**options), context)


def blocks(document, *kinds):
    """By default, those that a summary may take from."""
    kinds = kinds or ("paragraph", "item")
    return [document.text[b.start : b.end] for b in document.blocks if b.kind in kinds]


def one_page(stream, font="/Subtype/Type1/BaseFont/Helvetica", page="", catalog=""):
    """A page written by hand, whose only font is /F."""
    return assembled(
        [
            f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R{page}"
            f"/Resources<</Font<</F<</Type/Font{font}>>>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    )
