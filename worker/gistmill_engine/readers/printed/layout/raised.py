"""Raised and lowered figures on a printed page, which only their size and height tell apart."""

from collections.abc import Iterator, Sequence

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.runs import marked, settled

# A character's size and baseline.
Type = tuple[float, float]

_FIGURES = "0123456789−-–+()"
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺⁽⁾", "₀₁₂₃₄₅₆₇₈₉₋₋₋₊₍₎"
_RAISE, _LOWER = str.maketrans(_FIGURES, _RAISED), str.maketrans(_FIGURES, _LOWERED)
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁽⁾₀₁₂₃₄₅₆₇₈₉₋₊₍₎", "0123456789-+()" * 2)
_ANY = lazy("[²³¹⁰-₎]")
_RAISED_RUN = lazy(f"[{_RAISED}]+(?:, ?[{_RAISED}]+)*")
_LOWERED_RUN = lazy(f"[{_LOWERED}]+")
# A fraction whose bar is drawn, and so is not in the text.
STACKED = lazy(f"(?<![^\\W\\d²³¹⁰-⁹])([{_RAISED[:10]}]+) ?(?=[{_LOWERED[:10]}])")


def shifted(text: str, size: float, y: float, base_size: float, base_y: float) -> str:
    """`text` as superscript or subscript, if it is set so beside its base. `y` grows downwards."""
    rise = (base_y - y) / base_size if 0 < size < 0.92 * base_size else 0
    if 0.12 < rise < 0.75:
        return text.translate(_RAISE)
    return text.translate(_LOWER) if -0.6 < rise < -0.05 else text


def as_set(characters: str, types: Sequence[Type]) -> Iterator[str]:
    """Each character of a word, given the type of each."""
    base = max(types, key=lambda type: type[0])
    for character, own in zip(characters, types, strict=True):
        yield shifted(character, *own, *base)


def without_note_marks(text: str) -> str:
    """Decided as for any other format, which also mends fractions."""
    if text.isascii() or not _ANY.search(text):
        return text
    text = STACKED.sub(r"\1/", text)
    text = _RAISED_RUN.sub(lambda run: marked(run[0].translate(_LEVEL), "raised"), text)
    return settled(_LOWERED_RUN.sub(lambda run: marked(run[0].translate(_LEVEL), "lowered"), text))
