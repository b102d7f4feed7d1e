"""What tells one request from another under an `Idempotency-Key`.

It is stored with the job, so it must not change when a release adds an option.
"""

import hashlib
import json
from pathlib import Path

from pydantic import BaseModel

from gistmill_shared.store.idempotency import Idempotency

# The first release spelt these out even where they had their defaults.
_ALWAYS = frozenset(
    """
    balance column include job language metadata method min_score password percent query reader
    seconds sentences sources speech_engine text title transient url webhook_url words
    """.split()
)


def idempotency_of(key: str | None, request: BaseModel, *more: object) -> Idempotency | None:
    if key is None:
        return None
    return Idempotency.of(key, json.dumps([request, more], sort_keys=True, default=_fields))


def _fields(request: BaseModel) -> dict[str, object]:
    fields = type(request).model_fields
    return {
        name: value for name, value in request if name in _ALWAYS or value != fields[name].default
    }


def file_digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
