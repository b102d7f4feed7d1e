"""PDFium's functions that are called for each character or object, with addresses as integers.

Called so, each takes a quarter of the time that it does through pypdfium2's typed pointers.
"""

from ctypes import PYFUNCTYPE, c_double, c_int, c_uint, c_ulong, c_void_p, cast
from typing import Any

import pypdfium2.raw as api


def address(pointer: Any) -> int:
    return cast(pointer, c_void_p).value or 0


def _plain(function: Any, result: Any, *arguments: Any) -> Any:
    return PYFUNCTYPE(result, c_void_p, *arguments)(address(function))


character_box = _plain(api.FPDFText_GetLooseCharBox, c_int, c_int, c_void_p)
character_matrix = _plain(api.FPDFText_GetMatrix, c_int, c_int, c_void_p)
character_size = _plain(api.FPDFText_GetFontSize, c_double, c_int)
character_font = _plain(api.FPDFText_GetFontInfo, c_ulong, c_int, c_void_p, c_ulong, c_void_p)
character_code = _plain(api.FPDFText_GetUnicode, c_uint, c_int)
character_object = _plain(api.FPDFText_GetTextObject, c_void_p, c_int)
page_object = _plain(api.FPDFPage_GetObject, c_void_p, c_int)
object_type = _plain(api.FPDFPageObj_GetType, c_int)
object_bounds = _plain(api.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 4)
object_colour = _plain(api.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 4)
object_is_translucent = _plain(api.FPDFPageObj_HasTransparency, c_int)
path_mode = _plain(api.FPDFPath_GetDrawMode, c_int, c_void_p, c_void_p)
path_segments = _plain(api.FPDFPath_CountSegments, c_int)
text_mode = _plain(api.FPDFTextObj_GetTextRenderMode, c_int)
text_font = _plain(api.FPDFTextObj_GetFont, c_void_p)
font_is_embedded = _plain(api.FPDFFont_GetIsEmbedded, c_int)
