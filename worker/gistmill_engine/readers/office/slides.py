"""What presentations share: a slide's shapes in reading order, and slides as pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gistmill_engine.context import Context
from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.passages import Passage, add_passages

_RIGHT_TO_LEFT = lazy("[\u0590-\u08ff]")
# Boxes are drawn by hand, so neighbours overlap by up to this share of their size.
_MARGIN = 0.1
# A slide with more is a drawing, which has no reading order.
_MOST_SHAPES = 200


class Bounds(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Shape(NamedTuple):
    passages: list[Passage]
    frame: Bounds | None


_Placed = list[tuple[int, Bounds]]


def add_slides(
    builder: DocumentBuilder,
    slides: Iterable[list[Passage]],
    count: int,
    name: str,
    context: Context,
) -> str | None:
    """Returns the deck's title."""
    if count > context.settings.max_pages:
        raise limits.too_large(name, f"has over {context.settings.max_pages:,} slides", "max_pages")
    title = None
    for number, passages in enumerate(slides, 1):
        context.progress("reading", number / count)
        if not builder.length:
            title = next((text for text, kind, _ in passages if kind == "heading"), None)
        builder.start_page(number)
        add_passages(builder, passages, name, context)
    return title


def in_reading_order(shapes: Sequence[Shape]) -> list[Passage]:
    """The title first. A file lists the other shapes in the order in which they were made."""
    titles = [shape for shape in shapes if shape.passages[0].kind == "heading"]
    others = [shape for shape in shapes if shape.passages[0].kind != "heading"]
    placed = [(index, shape.frame) for index, shape in enumerate(others) if shape.frame]
    if 1 < len(placed) == len(others) <= _MOST_SHAPES:
        if _RIGHT_TO_LEFT.search(others[0].passages[0].text):
            placed = [(index, f._replace(left=-f.left - f.width)) for index, f in placed]
        others = [others[index] for index in _ordered(placed)]
    return [passage for shape in (*titles, *others) for passage in shape.passages]


def _ordered(placed: _Placed) -> Iterator[int]:
    columns = _parted(placed, lambda frame: (frame.left, frame.width))
    rows = _parted(placed, lambda frame: (frame.top, frame.height))
    # A grid reads either way, and was most likely made in the way that it reads.
    if len(columns) > 1 and (len(rows) == 1 or _jumps(columns) < _jumps(rows)):
        parts = columns
    elif len(rows) > 1:
        parts = [rows[0], [shape for row in rows[1:] for shape in row]]
    else:
        yield from (index for index, _ in sorted(placed, key=lambda shape: shape[1].top))
        return
    for part in parts:
        yield from _ordered(sorted(part))


def _parted(placed: _Placed, extent: Callable[[Bounds], tuple[float, float]]) -> list[_Placed]:
    parts: list[_Placed] = []
    reach = float("-inf")
    for index, frame in sorted(placed, key=lambda shape: extent(shape[1])[0]):
        start, size = extent(frame)
        if start + _MARGIN * size > reach:
            parts.append([])
        parts[-1].append((index, frame))
        reach = max(reach, start + (1 - _MARGIN) * size)
    return parts


def _jumps(parts: list[_Placed]) -> float:
    """How often the file's own order changes parts, for each time that it must."""
    own = sorted((index, number) for number, part in enumerate(parts) for index, _ in part)
    return sum(a != b for (_, a), (_, b) in pairwise(own)) / (len(parts) - 1)
