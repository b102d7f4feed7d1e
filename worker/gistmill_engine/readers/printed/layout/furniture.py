"""Removing what is printed around the text: running headers, footers, page and line numbers."""

from collections import Counter, deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import Line, Page, joined
from gistmill_engine.text.blocks import ends_sentence

# Pages on each side that a page is compared with. Only these are held in memory.
_NEIGHBOURS = 8
_MOST_ROWS = 4
# A timeline counts up in the margin too.
_YEARS = range(1800, 2101)
_NUMBERS = lazy(r"\d+|^[ivxl]+\b|\b[ivxl]+$")
_OUTER_NUMBER = lazy(r"^\d{1,4}\b|\b\d{1,4}$")
_PAGE_NUMBER = lazy(r"\W*(?:\w+\.? )?(?:\d{1,4}|[ivxl]{1,6})(?: ?(?:/|\w\w\w?) ?\d+)?\W*")


@dataclass(slots=True)
class _Edge:
    """A line near the top or the bottom of a page, set apart from the text."""

    line: Line
    # How far it is from the edge of the sheet, as a share of the height.
    depth: float
    outermost: bool
    # What must recur on other pages for it to be furniture: its words, or the page's number.
    wording: Hashable
    numbering: list[tuple[int, int]]


def without_furniture(pages: Iterable[Page]) -> Iterator[Page]:
    seen: Counter[Hashable] = Counter()
    ahead: deque[tuple[Page, list[_Edge], set[Hashable]]] = deque()
    behind: deque[set[Hashable]] = deque()
    count = 0

    def release() -> Page:
        page, edges, marks = ahead.popleft()
        dropped = {id(edge.line) for edge in edges if _is_furniture(edge, page, seen, count)}
        if dropped and len(dropped) < len(page.lines):
            page.lines = [line for line in page.lines if id(line) not in dropped]
        elif dropped:
            page.lines = [line for line in page.lines if ends_sentence(line.text)]
        behind.append(marks)
        if len(behind) > _NEIGHBOURS:
            for mark in behind.popleft():
                seen[mark] -= 1
                if not seen[mark]:
                    del seen[mark]
        return page

    for page in pages:
        count += 1
        _remove_line_numbers(page)
        edges = _edges(page)
        marks = {mark for edge in edges for mark in (edge.wording, *edge.numbering)}
        seen.update(marks)
        ahead.append((page, edges, marks))
        if len(ahead) > _NEIGHBOURS:
            yield release()
    while ahead:
        yield release()


def _is_furniture(edge: _Edge, page: Page, seen: Counter[Hashable], page_count: int) -> bool:
    line = edge.line
    if edge.outermost and _PAGE_NUMBER.fullmatch(line.text) and line.size < 13:
        return True
    if seen[edge.wording] >= (2 if edge.depth < 0.1 or page_count < 5 else 3):
        # A form letter may open each page with the same sentence, but not in the margin.
        return edge.depth < 0.085 or not ends_sentence(line.text) or line.size < _usual_size(page)
    if not edge.outermost or line.size > 1.05 * _usual_size(page):
        return False
    # A footnote starts with a number too.
    if ends_sentence(line.text) and (line.y > page.height / 2 or not line.cells):
        return False
    if any(seen[mark] >= 3 or mark[1] == 0 for mark in edge.numbering):
        return True
    return edge.depth < 0.06 and (line.size < 0.95 * _usual_size(page) or bool(line.cells))


def _usual_size(page: Page) -> float:
    return sorted(line.size for line in page.lines)[len(page.lines) // 2]


def _edges(page: Page) -> list[_Edge]:
    ordered = sorted(page.lines, key=attrgetter("y"))
    edges = []
    for lines, rim, reach in ((ordered[:12], 0.0, 0.17), (ordered[:-13:-1], page.height, 0.2)):
        for line in _set_apart(lines, rim, reach, page):
            text = line.text.lower()
            place = round(line.y / 12)
            edges.append(
                _Edge(
                    line,
                    abs(line.y - rim) / page.height,
                    abs(line.y - lines[0].y) < 1.3 * line.size,
                    (not rim, round(line.size / 3), _NUMBERS.sub("", text).replace(" ", "")),
                    [(place, int(n) - page.number) for n in _OUTER_NUMBER.findall(text)],
                )
            )
    return edges


def _set_apart(lines: list[Line], rim: float, reach: float, page: Page) -> Iterator[Line]:
    """Of `lines`, going in from the edge at `rim`, those that white space parts from the text."""
    rows, start = 1, 0
    steps = [abs(a.y - b.y) for a, b in pairwise(lines)]
    spacing = min([step for step in steps[1:] if step > 4], default=0)
    for end, (line, step) in enumerate(zip(lines, [*steps, page.height], strict=False), 1):
        depth = abs(line.y - rim) / page.height
        if depth > reach or rows > _MOST_ROWS:
            return
        like_text = line.size == lines[-1].size
        in_margin = depth < 0.06 and step > 2 and not like_text
        # Inside a header, a line in the text's size may be the first of double-spaced text.
        least = 2.2 if start and like_text else 1.6
        if in_margin or step > max(least * line.size, 1.2 * spacing):
            if _is_prose(lines[start:end], page):
                return
            yield from lines[start:end]
            start = end
        rows += step > 2


def _is_prose(lines: list[Line], page: Page) -> bool:
    """A short paragraph at the top or the bottom is set apart too, but in the type of the text."""
    last = max(lines, key=attrgetter("y"))
    if not ends_sentence(last.text) or last.cells or last.size != _usual_size(page):
        return False
    return last.text[0].islower() or any(
        line.y < last.y - 2 and len(line.text) > 30 for line in lines
    )


def _remove_line_numbers(page: Page) -> None:
    """Transcripts, bills and manuscripts count their lines in the margin."""
    numbered = [
        (int(number), line)
        for line in page.lines
        if line.text[0].isdecimal()
        and (number := line.text.partition(" ")[0]).isdecimal()
        and len(number) < 6
    ]
    in_step = sum(b - a == 1 for (a, _), (b, _) in pairwise(numbered))
    if in_step < max(7, 0.35 * len(page.lines)) or all(n in _YEARS for n, _ in numbered):
        return
    for _, line in numbered:
        if len(line.cells) > 1 and line.cells[0].text.isdecimal():
            rest = line.cells[1:]
            line.left, line.cells = joined(rest).left, rest if len(rest) > 1 else ()
        line.text = line.text.partition(" ")[2].lstrip()
    page.lines = [line for line in page.lines if line.text]
