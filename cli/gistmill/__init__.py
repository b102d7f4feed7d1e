"""Gistmill: summaries of text, articles, documents, audio and video."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gistmill.client import Client
    from gistmill.local import summarize
    from gistmill.webhooks import verify_webhook
    from gistmill_shared.errors import GistmillError
    from gistmill_shared.schemas.jobs import Job
    from gistmill_shared.schemas.results import Result

__all__ = ["Client", "GistmillError", "Job", "Result", "summarize", "verify_webhook"]

# Each is imported on first use, so that a client loads no engine and the command starts quickly.
_HOMES = {
    "Client": "gistmill.client",
    "GistmillError": "gistmill_shared.errors",
    "Job": "gistmill_shared.schemas.jobs",
    "Result": "gistmill_shared.schemas.results",
    "summarize": "gistmill.local",
    "verify_webhook": "gistmill.webhooks",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'gistmill' has no attribute {name!r}")
        return globals().setdefault(name, getattr(import_module(_HOMES[name]), name))

    def __dir__() -> list[str]:
        return __all__
