"""Tesseract's names for languages, and the languages that each script may be in."""

# By script, as Tesseract names them. The first language of each is the one to try first.
_BY_SCRIPT = {
    "Latin": "en:eng af:afr ca:cat cs:ces cy:cym da:dan de:deu es:spa et:est eu:eus fi:fin fr:fra "
    "ga:gle gl:glg hr:hrv hu:hun id:ind is:isl it:ita la:lat lt:lit lv:lav ms:msa nb:nor nl:nld "
    "no:nor pl:pol pt:por ro:ron sk:slk sl:slv sq:sqi sv:swe sw:swa tl:fil tr:tur vi:vie",
    "Cyrillic": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz",
    "Devanagari": "hi:hin mr:mar ne:nep sa:san",
    "Arabic": "ar:ara fa:fas ur:urd",
    "Han": "zh:chi_sim zh:chi_tra",
    "Japanese": "ja:jpn",
    "Korean": "ko:kor",
    "Armenian": "hy:hye",
    "Bengali": "bn:ben",
    "Ethiopic": "am:amh",
    "Georgian": "ka:kat",
    "Greek": "el:ell",
    "Gujarati": "gu:guj",
    "Gurmukhi": "pa:pan",
    "Hebrew": "he:heb",
    "Kannada": "kn:kan",
    "Khmer": "km:khm",
    "Malayalam": "ml:mal",
    "Myanmar": "my:mya",
    "Oriya": "or:ori",
    "Sinhala": "si:sin",
    "Tamil": "ta:tam",
    "Telugu": "te:tel",
    "Thai": "th:tha",
}
_ALIASES = {"Hangul": "Korean", "Hiragana": "Japanese", "Katakana": "Japanese", "Fraktur": "Latin"}
_ROWS = [(script, *pair.split(":")) for script, row in _BY_SCRIPT.items() for pair in row.split()]


def packs_for_language(language: str | None) -> list[str]:
    return [pack for _, code, pack in _ROWS if code == language]


def packs_for_script(script: str) -> list[str]:
    return [pack for name, _, pack in _ROWS if name == _ALIASES.get(script, script)]


def script_of(pack: str) -> str:
    return next(script for script, _, known in _ROWS if known == pack)


def package_of(pack: str) -> str:
    """As Debian and Ubuntu name it."""
    return f"tesseract-ocr-{pack.replace('_', '-')}"
