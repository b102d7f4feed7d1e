"""Telling an article from the notice that a site shows in its place."""

import re
from collections.abc import Sequence

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.passages import Passage
from gistmill_engine.text.blocks import ends_sentence
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Notice

_SCRIPTS = "shows its text only with JavaScript, which is never run"
_PAYWALL = "is behind a paywall or a login"
_PATTERNS = {
    _PAYWALL: r"(subscribe|subscription|sign (in|up)|log ?in|register|become a member)\b.{0,60}"
    r"\bto (continue|keep reading|unlock|read (on|more)|(read|view|access) (this|the full))"
    r"|to (continue|keep) reading\b"
    r"|to read (the|this) (full|rest|entire|article|story)|(subscribers|members)[- ]only"
    r"|(only available|available only|exclusive(ly)?|reserved) (to|for) (\w+ )?(subscrib|members)"
    r"|your? .{0,40}free (articles?|stor(y|ies))|already a subscriber\?"
    r"|(article|story|content|post) is (only )?for (\w+ )?(subscribers|members|paying)"
    r"|(subscription|login) required|réservé aux abonnés|nur für abonnenten|para suscriptores",
    _SCRIPTS: r"(enable|turn on|activate|activez|activa|requires?|needs?) (\w+ ){0,3}"
    r"(javascript|js\b)"
    r"|javascript (\w+ ){0,3}(disabled|required|enabled|not available|turned off|aktivier)",
    "denies access to programs": r"access (\w+ ){0,5}denied|403\W+forbidden|^forbidden$"
    r"|you('ve| have) been blocked|you do(n't| not) have (permission|access)|request (was )?blocked"
    r"|(verify(ing)?|confirm|prove) (that )?you('re| are) (a )?(human|not a robot)|are you a robot"
    r"|checking your browser|^just a moment|unusual traffic from your|pardon our interruption"
    r"|checking if the site connection|review the security of your connection"
    r"|^attention required|complete the (security check|captcha)|disable (your|any) ad ?block",
    "says that the page was not found": r"^(error )?404\b|page (was |could )?not (be )?found"
    r"|page you.{0,30}(does not|doesn't|no longer) exist",
}
# For text in lower case, which is searched in half the time.
_NOTICES = {cause: lazy(pattern) for cause, pattern in _PATTERNS.items()}
# Pages with an article have these too, so they count only where there is nothing else.
_STAND_INS = {
    _SCRIPTS: lazy(r"(loading|please wait)\W*$", re.IGNORECASE),
    "asks for consent to cookies before it shows its text": lazy(
        r"(we (and our partners )?use|this (web)?site uses) cookies\b", re.IGNORECASE
    ),
}
_TO_THE_READER = lazy(r"\b(you|your|please|this|our|we)\b")

# In characters. A longer text is an article, whatever else its page says.
_ARTICLE = 1500
_TEASER = 350
_SENTENCE = 60


def check_for_notice(
    article: Sequence[Passage], page: Sequence[Passage], title: str | None, name: str
) -> tuple[Sequence[Passage], list[Notice]]:
    """The article without any notice, and a warning if it is partial. Raises if none is left."""
    if sum(len(passage.text) for passage in article) > _ARTICLE:
        return article, []
    kept = [passage for passage in article if not _cause(passage.text)]
    left = sum(len(text) for text, _, _ in kept if _says_something(text))
    headings = [title or "", *(text for text, kind, _ in page if kind == "heading")][:2]
    headline = next(filter(None, map(_headline_cause, headings)), None)
    causes = {_cause(passage.text) for passage in page}
    cause = headline or next((cause for cause in _NOTICES if cause in causes), None)
    # Nearly every page has a line about JavaScript somewhere, so it counts for little by itself.
    least = _TEASER if cause == _PAYWALL or len(kept) < len(article) else 1
    if cause and (headline or left < least):
        raise _unreadable(name, cause)
    said = [text for text, kind, _ in kept if kind != "heading"]
    for reason, pattern in _STAND_INS.items():
        if said and all(map(pattern.match, said)):
            raise _unreadable(name, cause or reason)
    if cause == _PAYWALL:
        return kept, [Notice(code="paywall", message=f"{name} {cause}, so this may be only part.")]
    return kept, []


def _says_something(text: str) -> bool:
    return len(text) > _SENTENCE or (ends_sentence(text) and not text.endswith(("...", "…")))


def no_article(name: str, has_scripts: bool) -> GistmillError:
    if has_scripts:
        return _unreadable(name, f"has no text. It may be that it {_SCRIPTS}")
    return GistmillError("no_text", f"{name} has no text to summarize.")


def _unreadable(name: str, cause: str) -> GistmillError:
    advice = "Open it in your browser, and send the saved page or its text."
    return GistmillError("no_text", f"{name} {cause}. {advice}")


def _cause(text: str) -> str | None:
    """A notice is brief or speaks to the reader. A report about one does neither."""
    text = text.replace("’", "'").lower()
    if len(text) > 600:
        return None
    for cause, pattern in _NOTICES.items():
        found = pattern.search(text)
        if found and (found.start() == 0 or len(text) < 50 or _TO_THE_READER.search(text)):
            return cause
    return None


def _headline_cause(heading: str) -> str | None:
    """A headline that is nothing but a notice, unlike "Access denied to dam inspectors"."""
    heading = heading.partition("|")[0].strip().lower()
    for cause, pattern in _NOTICES.items():
        found = pattern.search(heading)
        if found and cause != _PAYWALL and len(heading) - len(found[0]) <= 8:
            return cause
    return None
