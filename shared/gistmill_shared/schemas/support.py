"""Which languages and options go together.

The API checks what a request shows by itself, and the engine checks again once it has detected
the language.
"""

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.language_names import LANGUAGE_NAMES
from gistmill_shared.schemas.methods import METHODS
from gistmill_shared.schemas.options import FOR_WRITTEN, Options

# Those with a stop-word list, a stemmer, lemmas, rules for splitting sentences, or speech to text.
LANGUAGES = frozenset(
    """
    af am ar az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr ga gd gl gu gv ha he hi
    hr hu hy id is it ja ka kk kn ko ku la lb lt lv mi mk ml mr ms my nb ne nl nn no pa pl pt ro
    ru se sk sl so sq sr st sv sw ta te th tl tr uk ur vi yi yo zh zu
    """.split()
)


def check_options(options: Options) -> None:
    if options.language and options.language not in LANGUAGES:
        raise GistmillError(
            "unsupported_language",
            f"`{options.language}` is not a supported language. Leave `language` out to have it "
            f"detected, or use one of: {', '.join(sorted(LANGUAGES))}.",
        )
    if METHODS[options.method].writer and (options.seconds or options.min_score is not None):
        raise GistmillError(
            "unsupported_option",
            "`seconds` and `min_score` measure chosen sentences, not rewritten ones. With "
            f"`{options.method}`, use `words`, `sentences` or `percent`.",
        )
    if options.output_language and options.output_language not in LANGUAGE_NAMES:
        raise GistmillError(
            "unsupported_language",
            f"`{options.output_language}` is no ISO 639-1 code. Give `output_language` as two "
            "letters, such as `de` for German.",
        )
    for name in FOR_WRITTEN:
        if getattr(options, name) and not METHODS[options.method].is_instructed:
            raise GistmillError(
                "unsupported_option",
                f"`{name}` needs `method=written`, not `{options.method}`. Leave `method` out.",
            )
    if METHODS[options.method].reads_all and (options.query or options.balance):
        raise GistmillError(
            "unsupported_option",
            f"`{options.method}` weighs all of the text alike. For `query` or `balance`, use "
            "`hybrid`.",
        )
    if options.language:
        check_language(options, options.language)


def check_language(options: Options, language: str) -> None:
    """Refuse another language for the features whose models know only English."""
    if language == "en":
        return
    for is_asked, feature, advice in (
        (METHODS[options.method].is_english_only, f"The method `{options.method}`", "Use `auto`"),
        ("sentiment" in options.include, "`include=sentiment`", "Leave it out"),
        ("minutes" in options.include, "`include=minutes`", "Leave it out"),
        (options.balance, "`balance`", "Leave it out"),
    ):
        if is_asked:
            raise GistmillError(
                "unsupported_language",
                f"{feature} works only on English, and this text's language is `{language}`. "
                f"{advice}, or set `language` to `en` if the text is English.",
            )
