"""SRT, WebVTT, SBV and SubStation: captions as a timed transcript, with who says what."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from typing import NamedTuple

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.builder import DocumentBuilder, Spoken, collapsed
from gistmill_engine.readers.captions.timestamps import is_stamped, seconds_of, timed_turns
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.text.blocks import ends_sentence
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_TIME = r"(?:\d{1,4}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,6})?"
# SBV has a comma for the arrow, and nothing else on the line.
_UNTIL = rf"(?:[^\S\n]*-{{1,2}}>[^\S\n]*|(?<=\.\d{{3}}),(?={_TIME}[^\S\n]*$))"
TIMING = lazy(rf"^[^\S\n]*({_TIME}){_UNTIL}({_TIME}).*", re.MULTILINE)
_SUBSTATION = lazy(r"\s*\[Script Info\]", re.IGNORECASE)
_DIALOGUE = lazy(
    rf"^Dialogue:[^,\n]*,({_TIME}),({_TIME}),[^,\n]*,([^,\n]*),(?:[^,\n]*,){{4}}(.*)", re.MULTILINE
)
# A drawing, up to where it ends, and anything in braces.
_UNSPOKEN = lazy(r"\{[^{}]*\\p[1-9][^{}]*\}[^{]*|\{[^{}]*\}")
_WEBVTT = lazy(r"\s*WEBVTT\b", re.IGNORECASE)
_NOTE = lazy(r"\n[^\S\n]*\n\ufeff?(NOTE|STYLE|REGION|WEBVTT)\b(?!:).*(\n.*\S.*)*")
_VOICE = lazy(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.IGNORECASE)
_WORD_TIME = lazy(rf"<({_TIME})>")
_MARKUP = lazy(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|\{\\[^{}]*\}")
_SOUND = lazy(r"\[[^\[\]]*\]|[♪♫♬]|^[- ]*[(*][^()*]*[)*] *$|\([A-Z ]{4,}\)", re.MULTILINE)
# Brackets hold sounds as often as names.
_SOUND_NAME = lazy(
    r"(?i:music|applause|laugh|inaudible|crosstalk|silence|sigh|chuckl|gasp|groan|grunt|scoff"
    r"|cough|scream|whisper|cheer|sob)|\w{3,}ing$|[A-Z ]+$"
)
# What subtitle sites add to a film.
_CREDIT = lazy(
    r"\W*(?:(?:subtitles? )?downloaded from \S+\.\w{2,3}$|sync\w* (?:and|&) correct\w+ by )",
    re.IGNORECASE,
)
_TURN = lazy(r"(?:>>+|[-–—](?![-\d]))\s*")
_LABEL = lazy(
    r"\[([^\[\]]{1,40})\]:? +(?=\S)"
    r"|(?=[^:：]{1,42}+[:：])([^\W\d][^:!?]{0,40}?) ?[:：](?:\s+|$)"
)
# Most lines are words alone, with none of these.
_MARKUP_SIGN, _SOUND_OR_TIME_SIGN = lazy(r"[<{&\\]"), lazy(r"[\[♪♫♬(*<]")

_PAUSE_SECONDS = 2
# Past this, even a sentence with no full stop has ended.
_SILENCE_SECONDS = 6
_PARAGRAPH_CUES = 200
_WORD_SECONDS = 0.2
_LETTER_SECONDS = 0.05
_LONGEST_OVERLAP = 100
_LONGEST_TURN = 1000


class _CaptionLine(NamedTuple):
    """A line of a caption. `opens` is set where the file shows that someone else now speaks."""

    text: str
    start_time: float
    end_time: float
    speaker: str | None = None
    opens: bool = False


def is_subtitles(text: str) -> bool:
    if _SUBSTATION.match(text):
        return True
    first = TIMING.search(text)
    if _WEBVTT.match(text):
        return bool(first) or len(text.split()) < 20
    return len(text[: first.start()].split()) < 30 if first else is_stamped(text)


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    return read_subtitles(text_of(file, source), source.name)


def read_subtitles(text: str, name: str) -> Document:
    builder = DocumentBuilder()
    add_subtitles(builder, text)
    document = builder.build(name=name, format=_format_of(text), read_by="subtitles")
    document.duration = max((cue.end_time for cue in document.cues), default=None)
    return document


def _format_of(text: str) -> str:
    if _SUBSTATION.match(text):
        return "ass"
    if _WEBVTT.match(text):
        return "vtt"
    first = TIMING.search(text)
    return "txt" if not first else "srt" if ">" in first[0] else "sbv"


def add_subtitles(builder: DocumentBuilder, text: str) -> None:
    """Add what is said in the subtitles, a paragraph for each turn or pause."""
    captions = _unrolled(sorted(_captions(text), key=lambda lines: lines[0].start_time))
    lines = _labelled([line for caption in captions for line in _timed(caption)])
    paragraph: list[Spoken] = []
    speaker = None
    for line in lines:
        if not (pieces := _pieces(line)):
            continue
        if paragraph:
            pause = line.start_time - paragraph[-1].end_time
            ended = ends_sentence(paragraph[-1].text)
            if speaker and not (line.speaker or line.opens or ended):
                line = line._replace(speaker=speaker)
            if (
                line.speaker != speaker
                or (line.opens and not line.speaker)
                or (ended and len(paragraph) >= _PARAGRAPH_CUES)
                or pause > (_PAUSE_SECONDS if ended else _SILENCE_SECONDS)
            ):
                builder.add_spoken(paragraph, speaker)
                paragraph = []
        speaker = line.speaker
        paragraph += pieces
    builder.add_spoken(paragraph, speaker)


def _captions(text: str) -> Iterator[list[_CaptionLine]]:
    """Each caption's lines, without markup. Every line has the times of the whole caption."""
    for start, end, payload in _payloads(text):
        lines, voice, is_credit = [], None, False
        for raw in filter(None, payload):
            for position, part in enumerate(_parts(raw) if _MARKUP_SIGN.search(raw) else [raw]):
                if position % 2:
                    voice = part.strip() or None
                elif said := collapsed(part):
                    lines.append(_CaptionLine(said, start, max(start, end), voice))
                    is_credit = is_credit or bool(_CREDIT.match(said))
        if lines and not is_credit:
            yield lines


def _parts(raw: str) -> list[str]:
    """What is said, and then by turns a speaker's name and what they say."""
    parts = _VOICE.split(raw)
    parts[::2] = [_MARKUP.sub("", said).replace("\\N", " ") for said in parts[::2]]
    return list(map(html.unescape, parts))


def _payloads(text: str) -> Iterator[tuple[float, float, list[str]]]:
    if _SUBSTATION.match(text):
        # A line is drawn on several layers, for its outline or its shadow.
        for start, end, name, said in dict.fromkeys(_DIALOGUE.findall(text)):
            lines = f"<v {name}>{_UNSPOKEN.sub('', said)}".replace("\\h", " ")
            yield seconds_of(start), seconds_of(end), re.split(r"\\[Nn]", lines)
        return
    _, *fields = TIMING.split(text)
    if fields:
        *bodies, last = fields[2::3]
        payloads = [*map(_payload, bodies), _payload(last, is_last=True)]
        starts, ends = map(seconds_of, fields[::3]), map(seconds_of, fields[1::3])
        yield from zip(starts, ends, payloads, strict=True)
    else:
        yield from ((start, end, said.split("\n")) for start, end, said in timed_turns(text))


def _payload(body: str, is_last: bool = False) -> list[str]:
    """The lines between two timings, less any notes and the next caption's number or id."""
    lines = _NOTE.sub("", body).removesuffix("\n").split("\n")
    # An id stands right above the next timing, after a blank line unless it is a number.
    has_id = lines[-1].strip().isdigit() or (len(lines) > 2 and not lines[-2].strip())
    return lines[:-1] if has_id and not is_last else lines


def _unrolled(captions: Sequence[list[_CaptionLine]]) -> Sequence[list[_CaptionLine]]:
    """Rolling captions show the end of the last one again: keep each word's first showing."""
    texts = [_WORD_TIME.sub("", "\n".join([line.text for line in own])) for own in captions]
    repeats = list(starmap(_overlap, pairwise(["", *texts])))
    rolled = sum(n < len(new.split()) for n, new in zip(repeats, texts, strict=True) if n)
    # People do say things twice, so only a file that rolls as a rule loses its repeats.
    if 5 * rolled < len(captions):
        return captions
    unrolled = []
    for caption, count in zip(captions, repeats, strict=True):
        kept = []
        for line in caption:
            said = line.text.split()
            if said[count:]:
                kept.append(line._replace(text=" ".join(said[count:])))
            count = max(count - len(said), 0)
        if kept:
            unrolled.append(kept)
    return unrolled


def _overlap(before: str, after: str) -> int:
    """How many words `after` opens with that closed `before`: whole lines, or three and more."""
    old, new = before.split()[-_LONGEST_OVERLAP:], after.split()
    if not new or new[0] not in old:
        return 0
    whole_lines = set(accumulate(len(line.split()) for line in reversed(before.split("\n"))))
    for count in range(min(len(old), len(new)), 0, -1):
        if (count >= 3 or count in whole_lines) and old[-count:] == new[:count]:
            return count
    return 0


def _timed(caption: list[_CaptionLine]) -> list[_CaptionLine]:
    """The caption's turns, which share its time by their length."""
    turns: list[_CaptionLine] = []
    for line in caption:
        if mark := _TURN.match(line.text):
            turns.append(line._replace(text=line.text[mark.end() :], opens=True))
        elif turns and _runs_on(turns[-1], line):
            turns[-1] = turns[-1]._replace(text=f"{turns[-1].text}\n{line.text}")
        else:
            turns.append(line)
    if len(turns) == 1:
        return turns
    start = caption[0].start_time
    pace = (caption[0].end_time - start) / max(sum(len(turn.text) for turn in turns), 1)
    for index, turn in enumerate(turns):
        end = round(start + pace * len(turn.text), 3)
        turns[index], start = turn._replace(start_time=start, end_time=end), end
    return turns


def _runs_on(turn: _CaptionLine, line: _CaptionLine) -> bool:
    return turn.speaker == line.speaker and len(turn.text) < _LONGEST_TURN and not _label(line.text)


def _label(text: str, any_case: bool = False) -> tuple[str, str] | None:
    """The name and the rest of `Name: text` or `[Name] text`, if it could be a name."""
    if not (found := _LABEL.match(text)):
        return None
    name = found[1] or found[2]
    words = name.split()
    if not 0 < len(words) <= 5:
        return None
    if not any_case and (words[0][0].islower() or words[-1][0].islower()):
        return None
    return None if found[1] and _SOUND_NAME.match(name) else (name, text[found.end() :])


def _labelled(lines: Sequence[_CaptionLine]) -> Iterator[_CaptionLine]:
    """Move names out of the text. "Remember: ..." once in a film is not one."""
    # Zoom names the speaker in every caption, however they typed their name.
    any_case = sum(bool(_LABEL.match(line.text)) for line in lines) > max(2, 0.8 * len(lines))
    labels = [None if line.speaker else _label(line.text, any_case) for line in lines]
    uses = Counter(label[0] for label in labels if label)
    is_usual = 3 * uses.total() >= len(lines)
    # A film names only a voice off screen. A transcript names every change of speaker.
    names_every_turn = len(uses) > 1 and 10 * uses.total() >= len(lines)
    speaker = None
    for line, label in zip(lines, labels, strict=True):
        if label and (is_usual or uses[label[0]] > 1 or label[0].isupper() or line.text[0] == "["):
            speaker = label[0]
            yield line._replace(text=label[1], speaker=speaker)
        elif names_every_turn and not (line.speaker or line.opens):
            yield line._replace(speaker=speaker)
        else:
            speaker = None
            yield line


def _pieces(line: _CaptionLine) -> list[Spoken]:
    """The line as one piece, or one for each word where the file times them."""
    if not _SOUND_OR_TIME_SIGN.search(line.text):
        said = collapsed(line.text)
        return [Spoken(f" {said}", line.start_time, line.end_time)] if said else []
    parts = _WORD_TIME.split(_SOUND.sub("", line.text))
    starts = [line.start_time, *map(seconds_of, parts[1::2])]
    pieces, spaced = [], True
    for text, start, end in zip(parts[::2], starts, [*starts[1:], line.end_time], strict=True):
        if words := text.split():
            if len(parts) > 1:
                # Only a word's start is given. Without a likely end, no pause would show.
                end = min(end, round(start + _WORD_SECONDS + _LETTER_SECONDS * len(text), 3))
            space = " " if spaced or text[0].isspace() else ""
            pieces.append(Spoken(space + " ".join(words), start, max(start, end)))
        spaced = not words or text[-1].isspace()
    return pieces
