"""The lines with which a thread introduces each message, in the languages of mail programs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

from gistmill_engine.patterns import lazy

_LABELS = {
    "from": "from de von da van från fra od от lähettäjä kimden 发件人 寄件者 差出人 보낸_사람",
    "date": "date sent envoyé gesendet datum enviado enviado_el enviada_em fecha data inviato "
    "verzonden skickat sendt dato wysłano odesláno отправлено дата lähetetty gönderildi tarih "
    "发送时间 日期 时间 寄件日期 送信日時 日時 보낸_날짜 날짜",
    "subject": "subject objet betreff asunto assunto oggetto onderwerp ämne emne temat předmět "
    "тема aihe konu 主题 主旨 件名 제목",
    "other": "to cc bcc à a an para aan till til do komu кому копия kopie vastaanottaja kime "
    "收件人 收件者 抄送 宛先 받는_사람 참조 reply-to importance attachments message message-id "
    "in-reply-to references content-type mime-version content-transfer-encoding",
}
_KINDS = {own.replace("_", " "): kind for kind, names in _LABELS.items() for own in names.split()}
_FIELD = lazy(r"\**([^\W\d][\w -]{0,25}?) ?[:：]\**\s*(.*)")
_ATTRIBUTION = lazy(
    r"""(?:(?:On|Le|El|Em|Il(?:[ ]giorno)?|Am|Op|Den|På|Às|Dne|W[ ]dniu|At|在)[ ])?
    (?P<when>.{0,40}\d{1,2}[:h.]\d\d(?::\d\d)?(?:[ \u202f]?[AaPp]\.?[Mm]\b\.?|[ ]Uhr)?
        (?:[ ](?:[+-]\d\d:?\d\d|UTC|GMT|de[ ]\d[\d/]+))?
      | .{0,30}?(?:\b(?:19|20)\d\d|\d[/.]\d\d?[/.]\d\d)\b(?:[/-]\d\d?[/-]\d\d?)?)[,，]?[ ]?
    (?: (?:schrieb|schreef|skrev)[ ](?P<after>.{1,150}?)
      | (?P<before>.{1,150}?)[ ]?\(?(?:wrote|writes|a[ ]écrit|escribió|escreveu|ha[ ]scritto|napsal
        |napisał|pisze|написал|写道|が書きました)(?:\(\w\))?
      | (?P<only>[^<>]{1,80}<[^<>]+@[^<>]+>))[ ]?[:：]""",
    re.VERBOSE,
)
_UNDATED = lazy(
    r"(?:On [^,]{1,30}, )?(?P<before>[^<>:.?!]{1,60}(?:<[^<>]+>)?) "
    r"(?:wrote|writes|a écrit|schrieb) ?:"
)
_ADDRESS = lazy(r"\s*(?:<.*>|\[mailto:[^\]]*\]|<[^<>]*$)|^\[[\w-]+\] ")
# A list or an assistant may send for someone.
_SENT_FOR = lazy(r"^[^<>]*?(?:<.*?>\s*)?on behalf of | via [^<>]+(?=<|$)", re.IGNORECASE)
_SHOWN_SENDER = lazy(r"([^<>:]{1,80}<[^<>\s]+@[^<>\s]+>)\s*(.*)")
_SHOWN_RECIPIENTS = lazy(r"(?:to|cc|bcc|à|an|para)\b:?\s*\S.*(?<![.?!])", re.IGNORECASE)
_SHOWN_TIME = lazy(r"(?:Attachments)?(.{0,40}\d:\d\d(?:\s?[AP]M)?)(?: \([^()]*\))?")
_COMMENTED = lazy(r"\S+(?:@| at )\S+ \((.+)\)")
_EITHER_WAY = lazy(r"(?<![\d/.-])(0?[1-9]|1[0-2])[/-](0?[1-9]|1[0-2])[/-]\d\d")
_STANDARD_DATE = lazy(
    r"(\w{3}, )?\d\d? \w{3} \d{2,4} \d\d?:\d\d(:\d\d)?( [+-]\d{4}| [A-Z]{1,2}T)?( \(.*\))?"
)


def field(line: str) -> tuple[str, str] | None:
    """The kind and the value of a header line."""
    found = _FIELD.match(line)
    kind = found and _KINDS.get(found[1].lower())
    return (kind, found[2].strip()) if found and kind else None


def attribution(line: str, *, is_over_quote: bool) -> tuple[str, str] | None:
    """The sender and the date in a line such as "On Monday 3 March 2025, Ana wrote:"."""
    if not line.endswith((":", "：")) or len(line) > 300:
        return None
    if (found := _ATTRIBUTION.fullmatch(line)) and (is_over_quote or "@" in line):
        return found["after"] or found["before"] or found["only"], found["when"]
    found = _UNDATED.fullmatch(line) if is_over_quote else None
    return found and (found["before"], "")


def shown_header(lines: Sequence[str]) -> tuple[int, str, str] | None:
    """How many lines it has, the sender and the date, as copied from a webmail's page."""
    if not (sender := _SHOWN_SENDER.fullmatch(lines[0])):
        return None
    count, date, has_recipients = 0, "", False
    for index, line in enumerate([sender[2], *lines[1:]]):
        if not date and (time := _SHOWN_TIME.fullmatch(line)):
            count, date = index + 1, time[1]
        elif _SHOWN_RECIPIENTS.fullmatch(line):
            count, has_recipients = index + 1, True
        elif line not in ("", "Attachments"):
            break
    return (count, sender[1], date) if date and has_recipients else None


def sender_name(sender: str) -> str | None:
    """A person's name where the address comes with one."""
    sender = _SENT_FOR.sub("", " ".join(sender[:300].split()))
    if commented := _COMMENTED.fullmatch(sender):
        return commented[1]
    return _ADDRESS.sub("", sender).strip(" \"',<>") or sender.strip(" \"'<>") or None


def time_of(written: str) -> datetime | None:
    """None too if its day and its month could be each other."""
    if not (written := " ".join(written[:100].split())):
        return None
    if (found := _EITHER_WAY.search(written)) and int(found[1]) != int(found[2]):
        return None
    with suppress(ValueError, OverflowError):
        if _STANDARD_DATE.fullmatch(written):
            return parsedate_to_datetime(written)
        # It takes a while to load, and knows the months of every language.
        import dateparser

        order = "DMY" if re.search(r"\b\d\d?\.\d\d?\.\d\d", written) else None
        strictly = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        return dateparser.parse(
            written, settings=strictly | ({"DATE_ORDER": order} if order else {})
        )
    return None
