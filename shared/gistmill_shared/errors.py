"""The one error type, and its stable codes."""

from typing import Literal

Code = Literal[
    "unauthorized",
    "not_found",
    "not_ready",
    "idempotency_conflict",
    "too_large",
    "invalid_request",
    "rate_limited",
    "unavailable",
    "blocked_address",
    "unsupported_option",
    "unsupported_language",
    "unsupported_format",
    "corrupt_file",
    "password_required",
    "no_text",
    "no_audio",
    "no_speech",
    "fetch_failed",
    "missing_program",
    "missing_model",
    "model_failed",
    "timeout",
    "crashed",
]


class GistmillError(Exception):
    """A failure with a stable `code`, and a `message` that names the cause and the next step.

    `retry_after` is set, in seconds, when the same request may well work later.
    """

    def __init__(self, code: Code, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message, retry_after)
        self.code = code
        self.message = message
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.message
