"""Gistmill: summaries of text, articles, documents, audio and video."""

from gistmill.local import summarize
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Result

__all__ = ["GistmillError", "Result", "summarize"]
