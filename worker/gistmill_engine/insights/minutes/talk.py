"""The sentences of a conversation, tidied, with who said each and in which turn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gistmill_engine.insights.minutes.clauses import clauses_of
from gistmill_engine.insights.minutes.cues import WORK, cues_among, cues_of
from gistmill_engine.insights.minutes.subjects import points_back, subject_of
from gistmill_engine.insights.minutes.tasks import Task, task_in
from gistmill_engine.insights.speech import capitalized, fluent
from gistmill_engine.text.analysis import Analysis

_LEAD_IN = re.compile(
    r"^(?:\W*(?:(?:so|and|but|okay|ok|yeah|alright|oh|anyway|also|actually"
    r"|(?:right|great|yes)(?= so| i\b| the| second| let))\b"
    r"(?! far| that)|(?:well|right|great|good|sure|yes|fine|then|now|all right|i mean"
    r"|agreed|hey|you know|sorry|like|one more thing|by the way|finally|no problem"
    r"|(?:hi|hello|hey|dear) (?:all|team|both|everyone))(?=,))[,. ]+)+",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"(?:(?:Hi|Hello|Hey|Dear|Thanks),? (?P<name>[A-Z][\w-]+)[,!:.]?|(?P<alone>[A-Z][\w-]+),"
    r"|(?i:(?:hi|hello|hey|dear) (?:all|team|both|everyone)|(?:best|kind) regards)[,!.]?)"
    r"(?: (?P<signed>[A-Z][\w-]+))?"
)
_FRAGMENT = re.compile(
    r"^(?:Because|Which|Especially|Whereas|Or)\b|[-—…:]$"
    r"|\b(?:the|an?|of|and|or|but|because|if|we|I|our|your)[.,]?$"
)
_RETRACTION = re.compile(
    r"(?:please )?(?:(?:scratch|forget|ignore|disregard) (?:that|(?:my|what I)(?: \w+){1,3})"
    r"|change of plans?|correction|never mind|on second thoughts?|I've changed my mind)\W*",
    re.IGNORECASE,
)
# What a note-taker puts over or before such lines.
_LABELS = {
    "action": re.compile(r"\W*(?:action(?: item| point)?s?|to[- ]?dos?|next steps?)\W*", re.I),
    "decision": re.compile(r"\W*(?:(?:decision|conclusion|resolution)s?\W*)+", re.I),
}
_LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Line:
    """A sentence or a clause. `label` is "action" or "decision" where a note-taker has said so."""

    text: str
    # Its row in the analysis, and its block there.
    sentence: int
    block: tuple[int, int]
    speaker: str | None
    turn: int
    cues: frozenset[str]
    label: str | None
    # The heading of what a note-taker's list concludes.
    topic: str | None
    # Whom its message greets.
    greeted: str | None

    @cached_property
    def subject(self) -> set[str]:
        return subject_of(self.text)

    @cached_property
    def task(self) -> Task | None:
        return task_in(self.text[:_LONGEST_SENTENCE])

    @cached_property
    def points_back(self) -> bool:
        return points_back(self.text)

    @property
    def is_fragment(self) -> bool:
        return bool(_FRAGMENT.search(self.text))

    @property
    def only_retracts(self) -> bool:
        """As "Change of plan." does, before the new plan."""
        return bool(_RETRACTION.fullmatch(self.text))

    @cached_property
    def is_bare(self) -> bool:
        """Whether it adds nothing to what was said before it, as "I'll do that today" does not."""
        if self.label:
            return False
        if self.points_back:
            return len(self.subject.difference(WORK)) <= 1 and len(self.subject) <= 2
        sets_a_date = "when" in self.cues and self.cues & {"choice", "moved", "propose", "doing"}
        return not (self.subject or sets_a_date)


def lines_of(analysis: Analysis) -> list[Line]:
    """In order, without the greetings and signatures of messages."""
    lines: list[Line] = []
    turn, last, greeted = 0, None, None
    places = zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True)
    for row, ((source, index), (listed, topic)) in enumerate(
        zip(places, _lists(analysis), strict=True)
    ):
        text = fluent(analysis.texts[row])
        speaker = analysis.documents[source].blocks[index].speaker
        label = _label(speaker or "")
        speaker = None if label else speaker
        if own := _label(text.partition(":")[0]):
            label, text = own, text.partition(":")[2].strip("* ")
        if last != (last := (source, speaker or index)):
            turn, greeted = turn + 1, None
        if greeting := _GREETING.fullmatch(text):
            greeted = greeted or greeting["name"] or greeting["alone"]
        elif text and text not in (speaker or "").split():
            for clause in clauses_of(text):
                shown = capitalized(_LEAD_IN.sub("", clause).lstrip(", ") or clause)
                cues = cues_of(shown).union(cues_among(clause[:20], ("yes", "contrast")))
                place = row, (source, index)
                lines.append(
                    Line(shown, *place, speaker, turn, cues, label or listed, topic, greeted)
                )
    return lines


def _lists(analysis: Analysis) -> Iterator[tuple[str | None, str | None]]:
    """For each sentence, the label and the topic of the note-taker's list that it is in."""
    headings = {heading.row: heading.text for heading in analysis.headings}
    topics = {each.row: each.text for each in analysis.headings if not _label(each.text)}
    # One list of each kind is about the whole meeting.
    has_topics = sum(_label(text) == "decision" for text in headings.values()) > 1
    listed, opener, topic = None, 0, None
    places = zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True)
    for row, (source, index) in enumerate(places):
        topic = topics.get(row, topic)
        if row in headings:
            listed, opener = _label(headings[row]), index - 1
        elif analysis.documents[source].blocks[index].kind != "item" and index > opener + 1:
            listed = None
        if not analysis.texts[row].endswith(".") and (opening := _label(analysis.texts[row])):
            listed, opener = opening, index
        yield listed, topic if listed and has_topics else None


def _label(text: str) -> str | None:
    return next((name for name, form in _LABELS.items() if form.fullmatch(text[:60])), None)
