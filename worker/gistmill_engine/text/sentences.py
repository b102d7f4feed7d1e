"""Splitting a block into sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import segment

from gistmill_engine.patterns import lazy
from gistmill_engine.text.dictionary import listed_lemma
from gistmill_engine.text.quoting import without_marks
from gistmill_engine.text.run_ons import Offsets, cut_run_ons
from gistmill_engine.text.stop_words import stop_words
from gistmill_shared.schemas.documents import Block, Document

# sentencex slows down on a long stretch, so it is given this much at a time.
_WINDOW = 10_000
# It never splits inside brackets or quotes, so one left open swallows what follows.
_ENCLOSING = lazy(r"""[()\[\]{}"“”„«»‘「」『』（）`]|(?<!\w)'|'(?!\w)""")
_INNER_STOP = lazy(r"[.!?।](?<=[^\W\d]{3}.)\s+[^\W\da-z]|[。！？].")
_OPEN_BRACKET = lazy(r"\S\s*[(\[][^()\[\]]*?[a-z]{2}\. [A-Z][^()\[\]]*?[a-z]{2}\. [A-Z]")
_LONGEST_QUOTATION = 320
# A mark that opens no quotation: "the '80s", "get 'em", "a 5" pipe".
_NO_QUOTATION = lazy(
    r"""['‘](?<!\w.)(?:\d\d(?:s\b|\b(?!['’]))|(?:em|n|till?|cause|tis|twas|bout|round)\b)"""
    r"""|^[^"]*\d"[ -]""",
    re.IGNORECASE,
)

# Everyday words that sentencex takes for abbreviations.
# It opens with the stop, which is found many times faster.
_MISSED_END = lazy(
    r"\.(?:(?<=(?<![\w.])(?:me|[Nn]o|O[Kk]|ok)\.)|(?<=(?<![\w.])(?:ar[tc]|ill|[Mm]ay|con|Ken)\.)"
    r"|(?<=(?<![\w.])miss\.)) +(?=[A-Z][a-z'’]|[AI] [a-z])"
    # A letter, as in "plan B", is no initial before a word that is nobody's name.
    r"|\.(?<= [A-Z]\.) +(?=(?:No|Some|Any|Every)(?:body|one|thing)\b)"
)
# Full stops that sentencex takes for a sentence's end.
_ABBREVIATIONS = frozenset(
    """
    Pub Stat Supp Cir Civ Crim Fed Reg Const Ct App Eq Eqs Figs Sect Tab cf Cf L Exch USC
    Ms Mx Cllr Atty Amb Assoc Spc Smt Shri Sra Srta Dra Ft Vol Ch Para Ex
    Eqn eqn Alg Proc approx resp Govt
    डॉ श्री सौ प्रा प्रो कु पं स्व रु ता जि दि इ स उदा ॲड अॅड मा रा ए बी सी डी जी एम एन पी आर एस टी व्ही
    """.split()
)
_CLOCK = lazy(r"\d ?[ap]\.m\. (?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}T)\b")
# German gives its nouns capitals, so an ordinal is known by its article or by what it counts.
_BEFORE_AN_ORDINAL = lazy(
    r"\b(?:[ai]m|[ai]ns|beim|vom|zu[mr]|d(?:as|e[mnrs]|ie)|(?:diese|jede)[mnrs]?"
    r"|(?:[dkms]?ein|ihr|unser|eur)(?:e[mnrs]?)?|\d\. (?:und|bis|oder)) \d{1,3}\.$",
    re.IGNORECASE,
)
_AFTER_AN_ORDINAL = lazy(
    r"(?:(?:Jan|Febr)uar|März|April|Mai|Ju[nl]i|August|(?:Septem|Okto|Novem|Dezem)ber"
    r"|Jahrhunderts?|Jahrestag|Geburtstag|Mal|Platz|Auflage|Klasse|Minute|Spieltag|Stock)\b"
)
# Those who type without capitals open a sentence with these, which seldom follow an abbreviation.
_OPENERS = frozenset("i it this these he she we they you my our there but um uh".split())
# Abbreviations that the dictionary lists as words.
_ALSO_WORDS = frozenset(
    """
    admin approx cert ch chap co corp dept div ed eds equip etc fig ft gal gov hr hrs inc lb lbs
    ltd max mil mill min misc mo oz para prof pt ref reg sec seq sq tel temp var vol vs wk yr yrs
    """.split()
)
_GOES_ON = lazy(r"& |[,;]|\(?(?P<word>[^\W\d_]{2,}|a(?= ))(?!\w|\.\w)")
_SHORT_WORD_AND_STOP = lazy(r"(?P<number>\d)?[ (/-](?P<word>[^\W\d]{1,7}|\d{1,3})\.$")
# A stop with no space after it may end a sentence of a scraped page, but none of these does:
# ASP.NET, non-U.S., .NET, www.Dam.org, io.TextIOWrapper, os.O_RDONLY and logging.Handler().
_STOP_IN_A_NAME = lazy(
    r"(?<=[A-Z])\.[A-Z](?![a-z])(?<![AI](?= ))|(?<=\s)\.[A-Z]{2}|(?<=www)\."
    r"|\.(?!Ma?c)(?:[A-Z]+[a-z]+[A-Z]|[A-Z]\w{0,40}[_(])"
)
_OPENING_QUOTE = lazy(r"\s[\"“‘„]$")


def split_block(document: Document, block: Block, language: str) -> list[Offsets]:
    """Each sentence's offsets into the document's text, without the white space around it."""
    text = without_marks(document.text, block, block.start, block.end)
    text = text.replace("\n", " ").replace("\r", " ")
    return cut_run_ons(document, _sentences(text, language), block.start)


def _sentences(text: str, language: str) -> list[Offsets]:
    spans: list[Offsets] = []
    end = 0
    for piece in _pieces(text, language):
        start, end = end, end + len(piece)
        if not (sentence := piece.strip()):
            continue
        start += piece.index(sentence[0])
        stop = start + len(sentence)
        if spans:
            first, last = spans[-1]
            if _is_false_end(text, first, last, start, sentence) or (
                (language == "de" or not sentence[0].isupper())
                and _runs_on(text[first:last], sentence, language)
            ):
                start = spans.pop()[0]
            elif last == start and last - first > 2 and _OPENING_QUOTE.match(text, last - 2, last):
                spans[-1] = first, first + len(text[first : last - 1].rstrip())
                start -= 1
        spans.append((start, stop))
    return spans


def _pieces(text: str, language: str) -> Iterator[str]:
    """Stretches that add up to the whole text."""
    start = 0
    while start < len(text):
        pieces: list[str] = segment(language, text[start : start + _WINDOW]) or [
            text[start : start + _WINDOW]
        ]
        if start + _WINDOW < len(text):
            # The last piece may be cut short, so the next window reads it again.
            pieces = pieces[:-1] or [pieces[0][: pieces[0].rfind(" ") + 1] or pieces[0]]
        for piece in pieces:
            if len(piece) <= _LONGEST_QUOTATION and ". " not in piece[:-2]:
                yield piece
            elif _swallows_sentences(piece):
                offset = start
                for part in segment(language, _ENCLOSING.sub("_", piece)):
                    yield text[offset : offset + len(part)]
                    offset += len(part)
            elif language == "en":
                cuts = [0, *(found.end() for found in _MISSED_END.finditer(piece)), len(piece)]
                yield from (piece[first:last] for first, last in pairwise(cuts))
            else:
                yield piece
            start += len(piece)


def _swallows_sentences(piece: str) -> bool:
    if len(piece) > _LONGEST_QUOTATION:
        return bool(_INNER_STOP.search(piece))
    return bool(_NO_QUOTATION.search(piece)) or (
        ("(" in piece or "[" in piece)
        and piece.count(". ") > 1
        and bool(_OPEN_BRACKET.search(piece))
    )


def _is_false_end(text: str, first: int, last: int, start: int, following: str) -> bool:
    if not following[0].isalnum() and not any(map(str.isalnum, following)):
        return last == start
    if text[last - 1] != ".":
        return False
    if last == start:
        return bool(_STOP_IN_A_NAME.match(text, last - 1))
    if text[last - 2].isdigit():
        return last - first <= 3
    if text[last - 3 : last] == ".m.":
        return bool(_CLOCK.search(text, max(last - 6, 0), start + 10))
    word = text[max(last - 7, first) : last - 1].rpartition(" ")[2].rpartition(".")[2]
    return word.lstrip("(") in _ABBREVIATIONS


def _runs_on(before: str, following: str, language: str) -> bool:
    """Whoever opens one sentence with a capital does not open the next in lower case."""
    if language == "de" and _is_ordinal(before[-16:], following):
        return True
    first = _GOES_ON.match(following)
    if before[0].islower() or not first:
        return False
    if first["word"] and (not first["word"].islower() or first["word"] in _OPENERS):
        return False
    if before[-1] == "]":
        return "al. [" in before[-60:]
    found = _SHORT_WORD_AND_STOP.search(before[-12:])
    if not found:
        return False
    word = found["word"]
    if word.isdigit():
        # Much of Europe writes its ordinals so.
        return language != "en"
    if len(word) < 5 and (found["number"] or not word.islower()):
        return True
    is_word = word in stop_words(language) or (language == "en" and listed_lemma(word))
    return word in _ALSO_WORDS or not is_word


def _is_ordinal(before: str, following: str) -> bool:
    if not (before[-2:-1].isdigit() and before[-1] == "."):
        return False
    is_counted = not before[-5:-1].isdigit() and _AFTER_AN_ORDINAL.match(following)
    return bool(is_counted or _BEFORE_AN_ORDINAL.search(before))
