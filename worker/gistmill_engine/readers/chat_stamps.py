"""The time and the sender that open each message in WhatsApp's export."""

import re

from gistmill_engine.patterns import lazy

# Messages that are copied, and not exported, have the date last, or with no year.
STAMP = lazy(
    r"""^[ \t\xa0\ufeff\u200e\u200f]*(?P<bracket>\[)?\u200f?
    (?P<stamp>(?:(?P<date>\d{1,4}\u200f?[/.-][ ]?\d\d?
        (?(bracket)(?:\u200f?[/.-][ ]?\d{1,4})?|\u200f?[/.-][ ]?\d{1,4}))\.?
        [,،]?[ ](?:(?:à|às|um|klo|kl\.)[ ])?)?
    (?P<early>[上下中]午|[早晚]上|[凌清]晨|傍晚|午前|午後|오전|오후)?[ ]?
    (?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?
    (?:\s?(?P<late>[AaPp]\.?\s?[Mm]\.?|[صم]|vorm\.|nachm\.))?
    (?(date)|,[ ](?P<last_date>\d{1,4}[/.-]\d\d?[/.-]\d{1,4})))
    (?(bracket)\][ ]|[ ][-–][ ])(?:(?P<sender>[^:\n"“„]{1,60}):(?:[ ]|\r?$))?""",
    re.MULTILINE | re.VERBOSE,
)
# Logs have lines of the same shape.
_LEVELS = {"debug", "info", "warn", "warning", "error", "critical", "fatal", "trace", "notice"}


def is_chat(head: str) -> bool:
    stamps = list(STAMP.finditer(head))
    senders = {stamp["sender"].lower() for stamp in stamps if stamp["sender"]}
    return bool(senders) and len(head[: stamps[0].start()].lstrip()) < 200 and not senders & _LEVELS
