"""The terms by which a text is found, in any language, without regard to case or accents."""

import base64
import hashlib
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

import regex

# PostgreSQL holds a megabyte of terms in one value.
MAX_TERMS = 140_000
# Each step holds the GIL, so a long text is taken in slices.
_SLICE = regex.compile(r".{1,50000}\w{0,100}", regex.DOTALL)
_UNSPACED = r"\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = r"[\p{L}\p{M}\p{N}]"
_WORD = regex.compile(rf"([{_LETTER}&&[{_UNSPACED}]]+)|([{_LETTER}--[{_UNSPACED}]]+)", regex.V1)
# Accents, the vowel marks of Arabic and Hebrew, and characters that are not seen.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\p{Cf}]")


def terms_of(account: str, texts: Iterable[str]) -> list[str]:
    """As hashes, so that the index holds no one's words, and accounts share no term."""
    words = dict.fromkeys(word for text in texts for word in _words(text))
    own = hashlib.blake2s(account.encode() + b"\0", digest_size=5)

    def hashed(word: str) -> bytes:
        (digest := own.copy()).update(word.encode())
        return digest.digest()

    # Five bytes are eight characters, of which seven are kept.
    joined = base64.b32encode(b"".join(map(hashed, islice(words, MAX_TERMS)))).decode().lower()
    return [joined[start : start + 7] for start in range(0, len(joined), 8)]


def _words(text: str) -> Iterator[str]:
    for piece in _SLICE.finditer(text):
        distinct = " ".join(dict.fromkeys(piece[0].split()))
        plain = _OPTIONAL.sub("", unicodedata.normalize("NFKD", distinct).casefold())
        for run, word in _WORD.findall(unicodedata.normalize("NFC", plain)):
            if word:
                yield word
            # With no spaces to go by, a word is found by its characters and their pairs.
            yield from run
            yield from map(str.__add__, run, run[1:])
