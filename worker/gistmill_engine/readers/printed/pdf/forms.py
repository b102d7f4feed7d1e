"""What people add to a PDF: a form's answers, typed notes, and lines through the text."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as api

from gistmill_engine.overrides import overriding
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.pdf.drawing import Area
from gistmill_shared.errors import GistmillError

# The one page that other programs than Adobe's show of a dynamic form or a portfolio.
_STAND_IN = lazy(
    r"\s*(?:Please wait\W+If this message is not eventually replaced"
    r"|The document you are trying to load requires Adobe Reader"
    r"|For the best experience, open this PDF portfolio"
    r"|To view the full contents of this document, you need a later version)"
)


class Annotations(NamedTuple):
    have_text: bool
    strikes: list[Area]


def prepare(pdf: pypdfium2.PdfDocument, name: str) -> None:
    """Have PDFium draw the answers that the file gives no look of their own."""
    kind = pdf.get_formtype()
    if kind == api.FORMTYPE_XFA_FULL:
        raise _only_in_acrobat(name)
    if kind != api.FORMTYPE_NONE:
        log = logging.getLogger("pypdfium2")
        # It warns that it has no XFA, which a form with fixed pages does not need.
        with overriding(log.name, lambda: log.level, log.setLevel, logging.ERROR):
            pdf.init_forms()


def check_for_stand_in(text: str, name: str) -> None:
    if _STAND_IN.match(text):
        raise _only_in_acrobat(name)


def annotations_of(page: pypdfium2.PdfPage) -> Annotations:
    have_text, strikes = False, list[Area]()
    for index in range(api.FPDFPage_GetAnnotCount(page.raw)):
        annotation = api.FPDFPage_GetAnnot(page.raw, index)
        kind = api.FPDFAnnot_GetSubtype(annotation)
        have_text = have_text or kind in (api.FPDF_ANNOT_WIDGET, api.FPDF_ANNOT_FREETEXT)
        if kind == api.FPDF_ANNOT_STRIKEOUT:
            strikes += _strikes(annotation)
        api.FPDFPage_CloseAnnot(annotation)
    return Annotations(have_text, strikes)


def _strikes(annotation: object) -> Iterator[Area]:
    """It gives the boxes of the struck words, which reach below their baseline."""
    box = api.FS_QUADPOINTSF()
    for index in range(api.FPDFAnnot_CountAttachmentPoints(annotation)):
        api.FPDFAnnot_GetAttachmentPoints(annotation, index, box)
        across, up = (box.x1, box.x2, box.x3, box.x4), (box.y1, box.y2, box.y3, box.y4)
        level = min(up) + 0.45 * (max(up) - min(up))
        yield Area(min(across), level, max(across), level)


def _only_in_acrobat(name: str) -> GistmillError:
    message = (
        f"{name} is a dynamic (XFA) form or a portfolio, whose content only Adobe's programs show. "
        "Open it there, print it to PDF, and send that."
    )
    return GistmillError("unsupported_format", message)
