"""The words that hand out a task, such as "I'll" or "Ben, can you", and the task after them."""

import re
from typing import NamedTuple

from gistmill_engine.insights.minutes.cues import ANY_VERB, FUTURE, LIGHT, OFFERING, VERB, WORK
from gistmill_engine.text.dictionary import listed_lemma

_MUST = (
    rf"(?:{FUTURE}| (?:needs?|have|has|plans?|get) to|(?:'re| are| is) supposed to| must| should)"
)
_FRAME = re.compile(
    rf"(?:(?P<self>\bi(?:{_MUST}| can)|\blet me|(?:^|(?<=today: )|(?<=today ))will(?= {ANY_VERB})"
    r"|(?<=today )i(?:'m| am)(?= \w+ing\b)"
    rf"|^(?:i'm )?happy to|\b{OFFERING})"
    r"|(?P<asked>\b(?:can|could|would|will) (?:you|(?:some|any|every)(?:one|body))|\bplease|\bpls"
    r"|\b(?:need|like|want) \w+ to|\bare you able to|\bwho can|\b(?:remember|don't forget) to)"
    rf"|(?P<other>\b\w+,?(?:{_MUST}(?! you)|(?<=you) can"
    rf"| (?:agreed|offered|volunteered|asked|directed) to"
    rf"| said (?:s?he|they)(?:'d|'ll| would| will))|^(?-i:[A-Z])\w+(?: (?-i:[A-Z])\w+)? to)"
    rf"|(?:^|(?<=[,:] ))(?=(?:{VERB}|make sure) (?!is|are|was|of|will)))"
    r" ?(?:(?:also|just|then|please|now|all|both|first|still|\w{4,}ly|maybe|try (?:to|and)"
    r"|go (?:ahead )?and|(?:have|need) to|be(?= \w+ing\b)),? )*+(?<![\w'])(?P<verb>[a-z][a-z-]+)\b",
    re.IGNORECASE,
)
_NO_WORK = re.compile(
    r"(?:be (?!responsible|in charge)|do,? is\b"
    r"|have (?!a (?:look|go|word|chat)|(?:it|them|that|the .*) "
    r"(?:done|ready|by))|(?:see|think|say|note|admit|believe|guess|mention|imagine|understand"
    r"|agree|vote|hear|stop|not|never|no|need|want|like|know|remember|recall|repeat|conclude)\b"
    r"|(?:remind|tell|show|give) (?:me|you|us|everyone) (?:how|what|why|of|that|an example)"
    r"|(?:talk(?:ing)?|speak(?:ing)?|say)(?: (?:a )?(?:little|bit|few words|briefly|more))* about"
    r"|(?:explain|introduce|summari[sz]e what|recogni[sz]e|turn (?:it|the \w+) over|call the roll)"
    r"|get (?:on board|\w{3,}ed\b(?<!started))"
    r"|(?:grab|get|have|(?:buy|get|owe) you|go (?:to|for)) (?:an? |some )?"
    r"(?:lunch|coffee|tea|dinner|drink|break))",
    re.IGNORECASE,
)


class Task(NamedTuple):
    # Where the words that hand it out start, and where its verb does.
    opening: int
    start: int
    verb: str
    # Whether that is a verb of work.
    is_work: bool


def task_in(text: str) -> Task | None:
    """The first whose verb is one of work, or else the first that a person takes on or is given."""
    tasks = []
    for found in _FRAME.finditer(text):
        verb = found["verb"].lower()
        verb = (listed_lemma(verb) or verb) if verb.endswith("ing") else verb
        is_personal = found["self"] or found["asked"]
        if _NO_WORK.match(text, found.start("verb")) or _is_a_thing(found["other"]):
            continue
        is_work = verb in WORK or text.startswith("come up with", found.start("verb"))
        if is_work or verb in LIGHT or verb == "be" or is_personal:
            tasks.append(Task(found.start(), found.start("verb"), verb, is_work))
    return max(tasks, key=lambda task: task.is_work, default=None)


def _is_a_thing(frame: str | None) -> bool:
    return bool(frame and re.match(r"(?i)(?:it|that|this|which|there|one|they|some)\b", frame))
