"""What closes a message and says nothing: a sign-off, a signature, a disclaimer or a footer."""

import re
from collections.abc import Sequence
from itertools import takewhile

from gistmill_engine.patterns import lazy

_DASHES = lazy(r"--\s*|_{10,}")
_SIGN_OFF = lazy(
    r"""(?:(?:(?:with[ ])?(?:best|kind|kindest|warm|warmest|many|all[ ]the)[ ])?
        (?:regards|wishes|thanks|best)(?:[ ](?:and[ ]regards|again|in[ ]advance))?
    | thank[ ]you | cheers | (?:yours[ ])?(?:sincerely|faithfully|truly) | br | hth
    | (?:bien[ ])?cordialement | merci | (?:mit[ ])?(?:\w+[ ])?gr(?:ü|ue)(?:ß|ss)en? | gruß
    | (?:un[ ])?saludos?(?:[ ]cordiales)? | atentamente | atenciosamente | (?:cordiali[ ])?saluti
    | met[ ]vriendelijke[ ]groet(?:en)? | с[ ]уважением | 此致 | 敬具
    )(?:[,.!]\s*(?:(?-i:[A-Z])\w+[ .]?){0,2})?""",
    re.IGNORECASE | re.VERBOSE,
)
_PROGRAMS_NOTE = lazy(
    r"""sent[ ](?:from|with)[ ](?:my|mail|outlook|yahoo|proton)\b.{0,40} | get[ ]outlook[ ]for[ ].*
    | envoyé[ ]de[ ]mon[ ].{0,30} | von[ ]meinem[ ].{0,30}[ ]gesendet
    | enviado[ ]d\w+[ ]m\w+[ ].{0,30}
    | \[\[alternative[ ]HTML.* | -+[ ]next[ ]part[ ]-+ | .*[ ]was[ ]scrubbed\.\.\.""",
    re.IGNORECASE | re.VERBOSE,
)
_SERVERS_NOTE = lazy(
    r"""\W*(?:(?:caution|warning|attention|external|notice)\b.{0,30}?)?
        (?:this[ ](?:e-?mail|message)[ ](?:originated|came|comes|is|was[ ]sent)[ ]from
            [ ](?:outside|an[ ]external)
        | (?:you|some[ ]people[ ]who[ ].{0,30})[ ]don.t[ ]often[ ]get[ ]email[ ]from
        | external[ ](?:e-?mail|sender)\W*(?:$|use[ ]caution|do[ ]not[ ]click))""",
    re.IGNORECASE | re.VERBOSE,
)
# Any one of these may be what the writer has to say. A disclaimer has several.
_DISCLAIMING = lazy(
    r"""(this[ ](?:e-?mail|message|communication|transmission)|ce[ ]message|diese[ ]e-?mail
        |este[ ](?:mensaje|correo))
    | (confidential|privileged|confidentiel|vertraulich|confidencial|disclaimer)
    | (intended[ ](?:recipient|only|solely|for[ ]the)|addressee|destinata[ir]|empfänger|adressat)
    | (in[ ]error|by[ ]mistake|par[ ]erreur|irrtümlich|por[ ]error|notify[ ]the[ ]sender)
    | (prohibited|unauthori[sz]ed|interdite|nicht[ ]gestattet|viruses|before[ ]printing)
    | (unsubscribe|you[ ](?:are[ ])?receiv\w+[ ]this|consider[ ]the[ ]environment)""",
    re.IGNORECASE | re.VERBOSE,
)
# Every disclaimer has one of these, which are quicker to look for.
_IN_A_DISCLAIMER = (
    "this em|this e-|this mess|this comm|this trans|ce mess|diese e|este |confiden|privileged"
    "|vertraulich|disclaimer|intended|addressee|destinata|empfänger|adressat|unsubscribe"
    "|receiving this|received this|the environment"
).split("|")
_SENTENCE = lazy(
    r"(?i:p\.? ?s\b)|(?>.*? [a-zà-ÿа-я]\w*\b){2}.*[.?!]$|(?>.*? [a-z]+\b){6}|.*[。？]$"
)
_MOST_LINES = 15


def closing_starts(lines: Sequence[str], sender: str | None) -> int:
    """The index of the line from which on there is only a closing. Lines come stripped."""
    end, has_prose_below, counted = len(lines), False, 0
    first = next((index for index, line in enumerate(lines) if line), 0)
    # From the last paragraph up.
    for index in range(len(lines) - 1, first - 1, -1):
        if not (line := lines[index]):
            continue
        paragraph = _paragraph_at(lines, index, end)
        is_mark = _DASHES.fullmatch(line) and (line[0] == "-" or "mailing list" in paragraph)
        if (index > first and (is_mark or _is_disclaimer(paragraph))) or _PROGRAMS_NOTE.fullmatch(
            line
        ):
            end, has_prose_below, counted = index, False, 0
        elif (counted := counted + 1) > _MOST_LINES:
            break
        elif index > first and not has_prose_below and is_sign_off(line, sender):
            end = index
        else:
            has_prose_below = has_prose_below or bool(
                _SENTENCE.match(line[:300]) or len(line) > 300
            )
    return end


def is_notice(paragraph: str) -> bool:
    """A disclaimer, or what a mail server added."""
    return bool(_SERVERS_NOTE.match(paragraph)) or _is_disclaimer(paragraph)


def _is_disclaimer(paragraph: str) -> bool:
    lowered = paragraph.lower()
    if not any(map(lowered.__contains__, _IN_A_DISCLAIMER)):
        return False
    kinds = {found.lastindex for found in _DISCLAIMING.finditer(paragraph)}
    return len(kinds) >= 3 or kinds >= {1, 6} or kinds >= {5, 6}


def is_sign_off(line: str, sender: str | None) -> bool:
    if len(line) > 100:
        return False
    names = (sender, *sender.replace(",", " ").split()) if sender else ()
    return bool(_SIGN_OFF.fullmatch(line)) or line.strip("-–—/., ") in names


def _paragraph_at(lines: Sequence[str], index: int, end: int) -> str:
    """The paragraph that starts at this line, or nothing if none does."""
    if index and lines[index - 1] and not _DASHES.fullmatch(lines[index]):
        return ""
    return " ".join(takewhile(bool, lines[index : min(end, index + _MOST_LINES)]))[:3000]
