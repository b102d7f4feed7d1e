"""The sentences in a model's reply, without its reasoning, its markup or its small talk."""

import re

from gistmill_engine.writing.wording import closed, split
from gistmill_shared.schemas.chat import ChatReply
from gistmill_shared.schemas.fields import storable

_TAG = r"(?:think|thinking|thought|reasoning|seed:think)"
# The opening tag is often part of the prompt, and so not in the reply.
_REASONING_ENDS = re.compile(
    rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final<\|message\|>|<channel\|>", re.IGNORECASE
)
_REASONING_BEGINS = re.compile(rf"<{_TAG}>|\[THINK\]|<\|channel\|?>", re.IGNORECASE)
_INVISIBLE = re.compile(
    r"\x1b\[[\d;?]*[A-Za-z]"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)
_HEADING = re.compile(r"\s*(?:#+ .*|\*\*[^*.]+\*\*:?|```.*|.*[:：]\**)\s*")
_OPENING = re.compile(
    r"\s*(?:[-*•–+]\s+|\d{1,3}[.)]\s+)*(?:(?:Here(?: is|'s| are) [^:]{0,80}|Summary|Answer):\s+)?"
)
_MARKUP = re.compile(r"\*\*|`|</?text>")
_REFUSAL = re.compile(
    r"\W*(?:(?:I(?:['’]m| am) )?sorry\b|I apologi[sz]e|As an AI"
    r"|(?:Unfortunately, )?I(?: can(?:not|['’]t)| won['’]t| will not"
    r"|(?:['’]m| am) (?:un|not )able))",
    re.IGNORECASE,
)
# A full stop is known to end a sentence only once this much has come after it.
_LOOK_AHEAD = 12


def sentences_in(reply: ChatReply, language: str) -> list[str]:
    """Only those that are whole."""
    text = _answer(reply)
    sentences = [own for line in text.split("\n") for own in split(_prose(line), language)]
    if reply.finish != "stop" and (last := split(_prose(text.rpartition("\n")[2]), language)):
        del sentences[-min(len(last), 1 if len(last[-1]) >= _LOOK_AHEAD else 2) :]
    return [closed(sentence) for sentence in sentences if any(map(str.isalpha, sentence))]


def opens_as_a_refusal(reply: ChatReply) -> bool:
    return bool(_REFUSAL.match(_answer(reply)))


def _answer(reply: ChatReply) -> str:
    text = _REASONING_BEGINS.split(_REASONING_ENDS.split(reply.text)[-1])[0]
    return storable(_INVISIBLE.sub("", text))


def _prose(line: str) -> str:
    return "" if _HEADING.fullmatch(line) else _OPENING.sub("", _MARKUP.sub("", line), count=1)
