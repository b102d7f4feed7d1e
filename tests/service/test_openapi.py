import subprocess
import sys
from pathlib import Path

import pytest

from dev.stack import MODES, Stack
from tests import samples
from tests.calls import ended, submit

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
# Generated jobs must not name other hosts, or start a model's download.
HOOKS = """
import schemathesis

def tame(value):
    if isinstance(value, list):
        return [tame(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {name: tame(item) for name, item in value.items()}
    for name in ("url", "webhook_url"):
        if kept.get(name) is not None:
            kept[name] = "{address}"
    if kept.get("method") in ("abstractive", "hybrid"):
        kept["method"] = "lead"
    return kept

@schemathesis.hook
def before_call(context, case, kwargs):
    case.body = tame(case.body)
    if case.query and case.query.get("wait"):
        case.query["wait"] = 0.05
"""


@pytest.mark.parametrize("mode", MODES)
def test_schemathesis_finds_no_server_error_and_no_mismatch(mode, tmp_path, web):
    (tmp_path / "hooks.py").write_text(HOOKS.replace("{address}", f"{web.url}/page"))
    with Stack(mode, quick_workers=1) as stack:
        ended(stack, submit(stack, text=samples.ARTICLE))
        run = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                f"{stack.url}/openapi.json",
                f"--header=Authorization: Bearer {stack.key}",
                f"--checks={CHECKS}",
                *("--seed=7", "--max-examples=25", "--phases=examples,coverage,fuzzing"),
                "--suppress-health-check=all",
            ],
            cwd=tmp_path,
            env={"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
