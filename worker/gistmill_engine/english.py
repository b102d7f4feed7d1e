"""Refusing other languages, for the features whose models know only English."""

from gistmill_engine.text.analysis import Analysis
from gistmill_shared.errors import GistmillError


def require_english(analysis: Analysis, feature: str, advice: str) -> None:
    if analysis.language != "en":
        raise GistmillError(
            "unsupported_language",
            f"{feature} works only on English, and this text's language is `{analysis.language}`. "
            f"{advice}, or set `language` to `en` if the text is English.",
        )
