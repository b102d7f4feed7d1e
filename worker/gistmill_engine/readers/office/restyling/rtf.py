"""RTF, restyled by its control words."""

import re
from collections.abc import Iterator

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.formulas import linear_field
from gistmill_engine.readers.office.restyling import TITLE_LEVEL, Restyled
from gistmill_engine.readers.runs import BRACKETS, marked, settled

_NEEDS_IT = re.compile(rb"\\(?:v|deleted|super|sub|up)(?![a-z0])")
_WORD = re.compile(rb"\\(?:\\|(v|deleted|i|super|sub|nosupersub|up)(?![a-z])(\d*) ?)")
_BINARY = re.compile(rb"\\bin(\d{1,10}) ")
_FORMULA = re.compile(
    rb"\{\\field\s*\{\\\*\\fldinst ?\{?(?:\\\w+ ?)*\s*(EQ [^{}]*)\}{1,2}"
    rb"\s*\{\\fldrslt ?(?:\{\})?\}\}"
)
_TITLE = re.compile(rb"(\{\\s\d+)(?=\D[^{};]{0,2000} Title;\})")
_LOWERED = BRACKETS["lowered"][0]
_SIGN = b"{\\uc1\\u%d?}" % ord(_LOWERED)
_SIGNED = lazy(marked(_LOWERED, "raised") + marked("(.{0,99}?)", "raised"))
# In half points. Less only aligns the text.
_LEAST_RISE = 4


def restyled(data: bytes) -> Restyled:
    data = _TITLE.sub(rb"\1\\outlinelevel%d" % (TITLE_LEVEL - 1), data, count=1)
    if b"EQ " in data:
        data = _FORMULA.sub(_formula, data)
    if not _NEEDS_IT.search(data):
        return Restyled(data)
    return Restyled(_WORD.sub(_restyled_word, b"".join(_without_binary(data))), True, _with_lowered)


def _with_lowered(text: str) -> str:
    """Lowered text is restyled as raised too, after a sign that tells it apart."""
    if _LOWERED not in text:
        return text
    return _SIGNED.sub(lambda found: marked(found[1].replace(_LOWERED, ""), "lowered"), text)


def _formula(field: re.Match[bytes]) -> bytes:
    shown = settled(" " + linear_field(field[1].decode("latin-1").replace("\\\\", "\\")))
    return b"{%s}" % shown[1:].encode("latin-1")


def _without_binary(data: bytes) -> Iterator[bytes]:
    """A picture's bytes may look like control words, and must keep their stated length."""
    at = 0
    while found := _BINARY.search(data, at):
        yield data[at : found.start()]
        at = found.end() + int(found[1])
    yield data[at:]


def _restyled_word(found: re.Match[bytes]) -> bytes:
    word, is_off = found[1], found[2] == b"0"
    if not word:
        return found[0]
    if word == b"i" or (word == b"up" and not is_off and int(found[2][:3] or 6) < _LEAST_RISE):
        return b"\\outl0 "
    if word in (b"v", b"deleted"):
        return b"\\strike0 " if is_off else b"\\strike "
    if is_off or word == b"nosupersub":
        return b"\\i0 "
    return b"\\i " + _SIGN if word == b"sub" else b"\\i "
