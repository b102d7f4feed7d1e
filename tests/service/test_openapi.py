import json
import subprocess
import sys
from pathlib import Path

import pytest

from dev.install import ROOT
from dev.loopback import Reply
from dev.processes import ffmpeg
from dev.stack import MODES, Stack
from tests import samples
from tests.calls import ended, submit, upload

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)


def jobs_of_every_kind(stack, web, folder):
    ffmpeg("-i", samples.JFK, "-t", 6, sound := folder / "moon.mp3")
    extras = ["chapters", "sentiment", "scores"]
    hook = web.serve("/hook", Reply())
    jobs = {
        "recording": upload(stack, "moon.mp3", sound.read_bytes(), include="reel", language="en"),
        "text": submit(stack, text=samples.ARTICLE, include=extras, webhook_url=hook),
        "failed": upload(stack, "empty.txt", b""),
        "pdf": upload(stack, "report.pdf", samples.pdf()),
    }
    return {kind: ended(stack, job)["id"] for kind, job in jobs.items()}


@pytest.mark.parametrize("mode", MODES)
def test_schemathesis_finds_no_server_error_and_no_mismatch_on_any_route(mode, tmp_path, web):
    with Stack(mode, quick_workers=1) as stack:
        paths = stack.http.get("/openapi.json").json()["paths"]
        scene = {
            "page": web.serve("/page", Reply(samples.page())),
            "jobs": jobs_of_every_kind(stack, web, tmp_path),
            "submit": f"{stack.url}/v1/jobs",
            "key": stack.key,
        }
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
            env={
                "SCHEMATHESIS_HOOKS": "tests.service.schemathesis_hooks",
                "PYTHONPATH": str(ROOT),
                "SCENE": json.dumps(scene),
            },
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
    answers = map(json.loads, (tmp_path / "answers.jsonl").read_text().splitlines())
    served = {(method, path, body) for method, path, body, status in answers if status < 300}
    routes = {(method, path) for path in paths for method in paths[path]}
    assert routes - {(method, path) for method, path, _ in served} == set()
    assert ("post", "/v1/jobs", "multipart/form-data") in served
