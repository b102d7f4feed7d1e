"""A request that a release stored under an `Idempotency-Key` is still the same request."""

import json
import subprocess
import sys

from gistmill_api.fingerprints import idempotency_of
from gistmill_shared.schemas.submissions import Batch
from tests.released import RELEASED, unpack

JOBS = [
    {"text": "Rain fell.", "include": ["scores"], "metadata": {"b": [1], "a": None}},
    {"sources": [{"url": "https://example.com/a", "title": "A"}], "words": 50},
]
_AS_RELEASED = """
import sys
from gistmill_api.intake import Batch, _idempotency
print(_idempotency("key", Batch.model_validate_json(sys.argv[1])).fingerprint)
"""


def fingerprint(**options):
    return idempotency_of("key", Batch(jobs=[job | options for job in JOBS])).fingerprint


def test_an_option_added_since_counts_only_when_it_is_set(tmp_path):
    command = [sys.executable, "-P", "-c", _AS_RELEASED, json.dumps({"jobs": JOBS})]
    released = subprocess.check_output(command, env=unpack(RELEASED, tmp_path), text=True).strip()
    assert fingerprint() == fingerprint(style="paragraph") == released
    assert fingerprint(style="bullets") != released
