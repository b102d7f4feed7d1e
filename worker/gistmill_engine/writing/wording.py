"""Making whole, properly written sentences of what the model wrote."""

import re
from collections.abc import Iterable

from gistmill_engine.text.sentences import split_block
from gistmill_engine.text.stop_words import stop_words
from gistmill_shared.schemas.documents import Block, Document
from gistmill_shared.schemas.results import unwrapped

_CLOSED = re.compile(r"""[.!?…。！？।؟۔።։]['"’”“)\]»」]*$""")
# T5 sets its full stops apart, and begins the next sentence in lower case.
_LOOSE_STOP = re.compile(r"\s+([.!?])(?=\s|$)")
_STOP_BEFORE_LOWER_CASE = re.compile(r"(?<=[^\W\d]{4}\.) (?=[a-z])")
# BART leaves out the stop after a quotation, and begins some sentences as a news site's labels.
_QUOTATION_ENDS = re.compile(r'(?<=[\w.])" (?=[A-Z]|"[A-Z])')
# Of three words or more, since a name may follow a shorter one: the 'brilliant' Ana Okafor.
_SINGLY_QUOTED = re.compile(r"((?<!\S)'(?:\S*[^\s'] ){2,60}?\S*[^\s',]') (?='?[A-Z])")
_LABEL = re.compile(r"\b(?:NEW|new): ")
_FIRST_WORD = re.compile(r"^(\W*)([a-z]+)\b")
_WORD = re.compile(r"[^\W\d_]+")


def closed(sentence: str) -> str:
    """On one line, and with a full stop if it has none."""
    sentence = unwrapped(sentence)
    return sentence if _CLOSED.search(sentence) else sentence.rstrip(",;:-–— ") + "."


def split(text: str, language: str) -> list[str]:
    """Its sentences. None goes past the end of a line."""
    document = Document(name="", format="text", read_by="", text=text, blocks=[])
    return [
        text[start:end]
        for line in re.finditer(".+", text)
        for start, end in split_block(document, Block(*line.span()), language)
    ]


def sentences_of(passage: str, is_cut_off: bool) -> list[str]:
    """Of what BART or T5 wrote."""
    text = _LOOSE_STOP.sub("\\1\n", passage)
    text = _QUOTATION_ENDS.sub('"\n', _SINGLY_QUOTED.sub("\\1\n", _LABEL.sub("", text)))
    if text.lstrip()[:1].islower():
        text = _STOP_BEFORE_LOWER_CASE.sub("\n", text)
    sentences = split(text, "en")[: -1 if is_cut_off else None]
    return [closed(sentence) for sentence in sentences if any(map(str.isalnum, sentence))]


class Capitals:
    """The capital letters of a text's names, to put back where the model left them out."""

    def __init__(self, sentences: Iterable[str]) -> None:
        lower = set(stop_words("en"))
        self._written: dict[str, str] = {}
        for sentence in sentences:
            for position, word in enumerate(_WORD.findall(sentence)):
                if word.islower():
                    lower.add(word)
                elif position and len(word) > 1:
                    self._written.setdefault(word.lower(), word)
        for word in lower:
            self._written.pop(word, None)

    def restore(self, sentence: str) -> str:
        sentence = _WORD.sub(lambda word: self._written.get(word[0], word[0]), sentence)
        return _FIRST_WORD.sub(lambda first: first[1] + first[2].capitalize(), sentence)
