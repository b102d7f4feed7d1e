"""Finding the blocks of plain text: paragraphs, headings, list items and speakers' turns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gistmill_engine.patterns import lazy
from gistmill_engine.text.quoting import find_marks
from gistmill_engine.text.turns import TranscriptLine, find_turns, sounds_spoken, speakers_of
from gistmill_shared.schemas.documents import Block, BlockKind

_LINE = lazy(r"[^\s\ufeff][^\r\n\f\u2028\u2029]*")
_SHORT_LINES = lazy(r"((?:[^\s\ufeff].{0,24}\n\s{0,9}){1,2000})|" + _LINE.pattern)
_BLANK_LINE = lazy(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")
_BULLET = lazy(
    r"(?:[-*+–—]\s+(?:\[[ xX]\]\s+)?|[•◦▪▫‣⁃●○■□·►➢✓]\s*|(?:``|[\"“])?"
    r"(?:\((?:\d{1,3}|[A-Za-z]{1,2}|[ivxIVX]{1,5})\))+\s+|(?:\d{1,3}[.)]|[a-z][.)])\s+)(?=\S)"
)
# As statutes have them: "(a) In General.--The Secretary shall".
_RUN_IN_HEADING = lazy(r"[A-Z][^.]{0,120}\.(?:--|—)\s*")
# One of the numbered parts of a single sentence, as in "shall-- (1) report; and (2) pay".
_CLAUSE = lazy(r"\W{0,2}\(\w+\)\S*\s+[a-z$\d]")
_CLAUSE_ENDS = ("--", "—", ";", ",", "; and", "; or", ", and", ", or")
_LONGEST_ENUMERATION = 700
_MARKED_HEADING = lazy(r"(?:#{1,6}|={2,6})\s+(?=\S)")
_LEVEL_MARKS = lazy(r"(#+|=+)[ \t]+$")
_UNDERLINE = lazy(r"[ \t]*\r?\n([-=_*~#])\1\1")
_RULE = lazy(r"([-=_*~#])(?: ?\1){2,}$")
_FENCE = lazy(r"```[\w+ -]*$")
_MAIL_HEADERS = ("From: ", "To: ", "Cc: ", "Bcc: ", "Sent: ", "Date: ", "Subject: ", "Reply-To: ")
# What a transcript has beside the words: "<laugh/>", or the end of a voice in WebVTT.
_EVENTS_BEFORE = lazy(r"(?:<[\w -]+/>\s*)*")
_EVENTS_AFTER = lazy(r"(?:\s?(?:<[\w -]+/>|</v>)){1,9}$")
_SECTION_NUMBER = lazy(r"\d+(?:\.\d+)*\.?\s")
_STOPS = tuple(".!?…。！？।॥؟۔։።။")
_CLOSERS = "\"'”’»«)]」』）*_ "
_JOINING_WORDS = frozenset(
    "a an and as at by for from in of on or that the to with is are was were".split()
)
# "You may not:" is no heading. It is the start of each item that follows it.
_AUXILIARIES = frozenset(
    "not never cannot can't don't won't may must shall should will if unless".split()
)
# Past this, lines are paragraphs and nothing has wrapped them.
_WIDEST_WRAP = 140


@dataclass(slots=True)
class _OpenBlock:
    """A line, and then the lines that continue it. `text` stays the last of them."""

    start: int
    end: int
    text: str
    after_blank: bool
    is_quoted: bool
    kind: BlockKind = "paragraph"
    speaker: str | None = None
    opens_turn: bool = False


def find_blocks(text: str, is_quotation: bool = False) -> list[Block]:
    """Bullets, the marks of headings and quoted email, and speakers' names lie between blocks."""
    lines = _lines(text, is_quotation)
    width = _wrap_width(lines)
    is_transcript = _mark_turns(lines)
    blocks = _unwrap(_mark_markup(lines, width), width)
    if is_transcript:
        _mark_speakers(text, blocks)
    else:
        _mark_headings(text, blocks)
    found = [Block(b.start, b.end, b.kind, b.speaker) for b in blocks if b.start < b.end]
    return found or [Block(*line.span()) for line in _LINE.finditer(text)]


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def _lines(text: str, is_quotation: bool) -> list[_OpenBlock]:
    lines: list[_OpenBlock] = []
    end = depth = 0
    marks_at = find_marks(text, is_quotation)
    for found in _LINE.finditer(text) if 15 * text.count("\n") < len(text) else _rejoined(text):
        start, line = found.start(), found[0].rstrip()
        # The marks of a quoted email lie outside its lines, and each change of them is a break.
        marks = marks_at.get(start, "")
        start, line = start + len(marks), line[len(marks) :]
        before, depth = depth, marks.count(">") if line else -1
        after_blank = not lines or (start - end > 1 and bool(_BLANK_LINE.search(text, end, start)))
        end = start + len(line)
        if line:
            lines.append(_OpenBlock(start, end, line, after_blank or depth != before, depth > 0))
    return lines


def _rejoined(text: str) -> Iterator[re.Match[str]]:
    """A word or two a line, for pages on end, is no list. It is text that a program has cut up."""
    for found in _SHORT_LINES.finditer(text):
        count = found[0].count("\n")
        if count >= 1000 or (count >= 100 and len(found[0].split()) == count):
            yield found
        else:
            yield from _LINE.finditer(text, *found.span())


def _wrap_width(lines: list[_OpenBlock]) -> int | None:
    """The column at which the text was hard-wrapped, if it was."""
    inner = [(a.text, b.text) for a, b in pairwise(lines) if not b.after_blank]
    if not inner:
        return None
    # The rows of a table, with their gaps, are often wider than the prose around them.
    widths = sorted(len(line) for line, _ in inner if "     " not in line) or [0]
    width = widths[len(widths) * 9 // 10]
    if not 0 < width <= _WIDEST_WRAP or not any(ends_sentence(line.text) for line in lines):
        return None
    full = [(line, following) for line, following in inner if len(line) >= 0.7 * width]
    # A wrap falls anywhere, so most full lines stop in mid-sentence, and not before a capital.
    broken = [(line, following) for line, following in full if not ends_sentence(line)]
    unlike_a_list = sum(not after[0].isupper() or after.isupper() for _, after in broken)
    if not (2 * len(broken) > len(full) >= 0.4 * len(inner) and 4 * unlike_a_list >= len(broken)):
        return None
    # Short lines are a list, unless sentences end in the middle of them.
    straddled = any(". " in line[3:] or "。" in line for line, _ in broken)
    return width if width >= 38 or straddled else None


def _mark_turns(lines: list[_OpenBlock]) -> bool:
    texts = [line.text for line in lines]
    turns = find_turns(texts, all(map(ends_sentence, texts)), least_share=0.1)
    for index, (speaker, offset) in turns.items():
        lines[index].speaker, lines[index].opens_turn = speaker, True
        lines[index].start += offset
    return bool(turns)


def _mark_speakers(text: str, blocks: list[_OpenBlock]) -> None:
    """People say short things with no full stop, so a heading has to stand apart from a turn."""
    for block, before in zip(blocks, [None, *blocks], strict=False):
        is_apart = not before or (block.after_blank and before.start < before.end)
        if is_apart and _is_label(text, block) and not sounds_spoken(block.text):
            block.kind = "heading"
    lines = [
        TranscriptLine(text[b.start : b.end], b.after_blank, b.kind == "heading") for b in blocks
    ]
    names = {index: block.speaker for index, block in enumerate(blocks) if block.speaker}
    for block, line, speaker in zip(blocks, lines, speakers_of(lines, names), strict=True):
        block.speaker = speaker
        if ">" in line.text:
            block.end -= len(line.text) - len(_EVENTS_AFTER.sub("", line.text))
            block.start += len(line.text) - len(_EVENTS_BEFORE.sub("", line.text, 1))


def _mark_markup(lines: list[_OpenBlock], width: int | None) -> list[_OpenBlock]:
    """Bullets, an email's headers, and Markdown's headings, rules, tables and code."""
    kept: list[_OpenBlock] = []
    fenced = False
    # A fence that nothing closes must not hide the rest of the text.
    fences = sum(line.text[0] == "`" and bool(_FENCE.match(line.text)) for line in lines)
    for line in lines:
        if _is_envelope(line.text) and not line.opens_turn:
            line.kind = "aside"
        elif line.opens_turn or (line.text[:2].isalpha() and not fenced):
            pass
        elif _FENCE.match(line.text):
            fences -= 1
            fenced, line.kind = not fenced and fences > 0, "aside"
        elif fenced or (line.text[0] == "|" and line.text[-1] == "|"):
            line.kind = "aside"
        elif _RULE.match(line.text):
            if kept and kept[-1].after_blank and not line.after_blank:
                kept[-1].kind = kept[-1].kind if ends_sentence(kept[-1].text) else "heading"
            line.kind, line.start = "aside", line.end
        elif mark := _MARKED_HEADING.match(line.text):
            line.kind, line.start = "heading", line.start + mark.end()
        elif (mark := _BULLET.match(line.text)) and not _wrapped_onto(kept, line, width):
            line.kind = "item"
            line.start += (_RUN_IN_HEADING.match(line.text, mark.end()) or mark).end()
        kept.append(line)
    return kept


def _is_envelope(line: str) -> bool:
    if line.startswith(_MAIL_HEADERS):
        return not ends_sentence(line)
    return line.startswith("On ") and line.endswith("> wrote:")


def _wrapped_onto(before: list[_OpenBlock], line: _OpenBlock, width: int | None) -> bool:
    """Whether a wrap only happened to put a number or a dash first on the line."""
    if width is None or line.after_blank or before[-1].kind != "paragraph":
        return False
    last = before[-1].text
    return last[-1].isalpha() and _is_full(last, line.text, width)


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following[:20].split()[0]) >= 0.85 * width


def _unwrap(lines: list[_OpenBlock], width: int | None) -> list[_OpenBlock]:
    blocks: list[_OpenBlock] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line, width):
            blocks[-1].end, blocks[-1].text = line.end, line.text
        else:
            blocks.append(line)
    return blocks


def _continues(block: _OpenBlock, line: _OpenBlock, width: int | None) -> bool:
    if line.kind == "item" and _CLAUSE.match(line.text):
        short = line.end - block.start < _LONGEST_ENUMERATION
        return short and block.kind != "heading" and block.text.endswith(_CLAUSE_ENDS)
    if line.opens_turn or line.kind != "paragraph" or block.kind in ("heading", "aside"):
        return False
    if block.start == block.end or line.is_quoted > block.is_quoted:
        return False
    last, lower = block.text, line.text[0].islower()
    if line.after_blank:
        # Double-spaced text, and a sentence that runs over a page break.
        return lower and last.count(" ") >= 5 and (last[-1].islower() or last[-1] == ",")
    # A line in capitals is a heading, unless the next goes on in them, as a contract's warnings do.
    is_heading = last.isupper() and not line.text[:20].isupper()
    if width and _is_full(last, line.text, width) and not is_heading:
        return True
    if ends_sentence(last):
        return False
    if width and block.kind == "paragraph" and block.end - block.start > len(last) > 0.6 * width:
        return True
    if lower:
        # A list of a word or two a line has no full stop for a wrapped sentence to end in.
        return last.count(" ") > 2 or line.text.count(" ") > 2 or ends_sentence(line.text)
    if last[-1] == ",":
        return last.count(" ") > 2
    return last.rpartition(" ")[2] in _JOINING_WORDS


def _mark_headings(text: str, blocks: list[_OpenBlock]) -> None:
    """A short line with no full stop is a heading if prose follows it, and else a list item."""
    run: list[_OpenBlock] = []
    for block in blocks:
        if _is_label(text, block):
            run.append(block)
            continue
        if run:
            _mark_run(
                run, block.kind == "item" or len(block.text) > 80 or ends_sentence(block.text)
            )
        run = []
    _mark_run(run, prose_follows=False)


def _is_label(text: str, block: _OpenBlock) -> bool:
    if block.end - block.start > 200 or block.opens_turn or block.kind in ("heading", "aside"):
        return False
    line = text[block.start : block.end]
    if block.kind == "item":
        # "2. Methods" between paragraphs is a heading; in a list, its neighbours are items too.
        numbered = _SECTION_NUMBER.match(block.text) and line[:1].isupper()
        return bool(numbered) and line.count(" ") < 6 and not ends_sentence(line)
    if line.isupper() and line.lstrip('`“"').startswith(
        ("SEC", "TITLE ", "CHAPTER ", "ARTICLE ", "PART ")
    ):
        return True
    if not line or line[0].islower() or line[-1] in ",;-—" or ends_sentence(line):
        return False
    if line[-1] in ":：":
        return line.count(" ") < 3 and line[:-1].rpartition(" ")[2] not in _AUXILIARIES
    words = line.split()
    titled = _SECTION_NUMBER.match(line) or 2 * sum(word.islower() for word in words) < len(words)
    if not titled and (", " in line or ". " in line):
        return False
    return len(words) <= (16 if titled else 10) and max(map(len, words)) <= 30 and "\n" not in line


def _mark_run(run: list[_OpenBlock], prose_follows: bool) -> None:
    """Up to two labels together are a title and a heading. More are a list, or end in one."""
    if len(run) <= 2 and prose_follows:
        headings = run if sum(block.kind == "item" for block in run) < 2 else []
    else:
        last = run[-1:] if prose_follows and run[-1].after_blank else []
        headings = [block for block in run if block.text.isupper()] + last
    for block in run:
        block.kind = "item"
    for block in headings:
        block.kind = "heading"


def heading_levels(text: str, blocks: list[Block]) -> dict[int, int]:
    """By the marks before a heading, or by the order in which each kind of underline is met."""
    levels: dict[int, int] = {}
    underlines: dict[str, int] = {}
    for start, end, kind, _ in blocks:
        if kind != "heading":
            continue
        if marks := _LEVEL_MARKS.search(text, max(start - 10, 0), start):
            levels[start] = len(marks[1])
        elif rule := _UNDERLINE.match(text, end):
            levels[start] = underlines.setdefault(rule[1], len(underlines) + 1)
    return levels
