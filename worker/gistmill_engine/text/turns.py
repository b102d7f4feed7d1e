"""Who says each line of a transcript, from the names that open its turns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gistmill_engine.patterns import lazy

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?"
_NAME_AND_COLON = lazy(
    rf"(?:{_TIME}[ \t-]*)?\**"
    rf"(?P<name>[^\W\d_][^\s:：,!?\"“*]{{0,30}}(?: [^\s:：!?\"“*]{{1,30}}){{0,9}}?)"
    rf"(?: {_TIME})?\**(?::\**(?:\s+|$)|：\s*)"
)
# Brackets also hold a statute's numbering, sounds and markup.
_NAME_IN_BRACKETS = lazy(
    rf"(?:{_TIME}[ \t-]*)?(?P<bracket>[(\[]|<(?:v(?:\.\w+)* )?)"
    r"(?!(?i:[ivxl]+\b|(?P<letter>\w)(?P=letter)\b|music|applause|laugh|inaudible|crosstalk|pause))"
    r"(?!(?<=<)(?:[a-z]+\d?>(?! )|\w+>[\W\d]*$))"
    r"(?P<name>[^\W\d_][\w.'’-]{1,30}(?: [\w.'’-]{1,30}){0,3})(?:[)\]>]:?(?:\s+|$)|>)"
)
_LABELS = frozenset(
    """
    from to cc subject date sent note notes example warning tip source sources step pros cons
    title summary update photo figure fig. listing table input output error theorem lemma proof
    present apologies absent attendees attending action actions decision agenda location time
    conclusion resolution resolved todo
    """.split()
)
_SPOKEN = lazy(
    r"\b(?:i|we|you|me|my|our|your|us|let|so|okay|ok|yes|yeah|no|well|thanks|u[hm]|[aeo]h)\b|\?",
    re.IGNORECASE,
)
_IN_BRACKETS = lazy(r"[*_]?(?:\([^()]*\)|\[[^\[\]]*\])[*_]?")


class TranscriptLine(NamedTuple):
    # Without the name that opens it.
    text: str
    after_blank: bool
    is_heading: bool


class Turn(NamedTuple):
    speaker: str
    # Where the words start in the line, after the name.
    offset: int


def find_turns(lines: Sequence[str], are_sentences: bool, least_share: float) -> dict[int, Turn]:
    """By the line that opens it. Only where names recur and open many lines, all in one form."""
    forms: dict[str, dict[int, Turn]] = {}
    for index, line in enumerate(lines):
        found = _NAME_IN_BRACKETS.match(line) if line[:1] in "([<0123456789" else None
        form = found["bracket"][0] if found else ":"
        if not found and (":" in line[:120] or "：" in line[:40]):
            found = _NAME_AND_COLON.match(line)
        if found:
            forms.setdefault(form, {})[index] = Turn(found["name"], found.end())
    labelled = max(forms.values(), key=len, default={})
    uses = Counter(turn.speaker for turn in labelled.values())
    # Chats have nicknames in lower case, and so has code among prose.
    any_case = 3 * len(labelled) > len(lines)
    names = {name for name, count in uses.items() if _is_name(name, any_case and count > 2)}
    turns = {index: turn for index, turn in labelled.items() if turn.speaker in names}
    if len(turns) == len(lines) > 1 and are_sentences:
        return turns
    # Manuals label their paragraphs too, but with a colon.
    is_enough = labelled is not forms.get(":") or len(turns) >= least_share * len(lines)
    return turns if is_enough and _is_conversation(len(turns), len(names), len(lines)) else {}


def speakers_of(lines: Sequence[TranscriptLine], turns: dict[int, str]) -> Iterator[str | None]:
    """A speaker holds the floor until the next one, a heading, or a note of whoever took them."""
    paragraphs = sum(line.after_blank for line in lines)
    is_spaced = 2 * sum(lines[index].after_blank for index in turns) > len(turns)
    is_alone = 2 * sum(not lines[index].text for index in turns) > len(turns)
    # Where few turns run to a second paragraph, one with no name is most likely nobody's.
    turns_run_on = is_spaced and (is_alone or len(turns) < 0.6 * paragraphs)
    speaker = None
    for index, (text, after_blank, is_heading) in enumerate(lines):
        if index in turns:
            speaker = turns[index]
        elif speaker and (
            is_heading
            or _is_note(text, speaker)
            or (after_blank and lines[index - 1].text and not (turns_run_on or sounds_spoken(text)))
        ):
            speaker = None
        yield None if _IN_BRACKETS.fullmatch(text) and index not in turns else speaker


def sounds_spoken(text: str) -> bool:
    return bool(_SPOKEN.search(text))


def _is_name(label: str, any_case: bool) -> bool:
    words = label.split()
    if words[0].lower() in _LABELS:
        return False
    lower = sum(word.islower() for word in words)
    return (any_case and len(words) <= 3) or (not words[0].islower() and 3 * lower <= len(words))


def _is_conversation(turns: int, names: int, lines: int) -> bool:
    """The fewer of the lines have a name, the more often each must return: a form's seldom do."""
    if names < 2 or turns <= names:
        return False
    share, returns = turns / lines, turns / names
    if share >= 0.5 or (share >= 0.25 and names <= 6):
        return True
    return (share >= 0.1 and returns >= 2.5) or (share >= 0.03 and returns >= 8)


def _is_note(text: str, speaker: str) -> bool:
    """It has a label such as "Action:", or tells of the speaker by name."""
    label, colon, _ = text[:30].partition(":")
    if colon and label.strip("*_ ").partition(" ")[0].lower() in _LABELS:
        return not sounds_spoken(label)
    return text.startswith(f"{speaker} ") and not sounds_spoken(text)
