"""Loaded by the schemathesis command, to steer its requests and note their answers."""

import json
import os
from collections import Counter
from pathlib import Path

import httpx2
import schemathesis

from gistmill_shared.schemas.options import LENGTHS

SCENE = json.loads(os.environ["SCENE"])
SOURCES = ("file", "text", "sources", "job", "url")


def tame(value):
    """Generated jobs must not name other hosts, or start a model's download."""
    if isinstance(value, list):
        return [tame(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {name: tame(item) for name, item in value.items()}
    for name in ("url", "webhook_url"):
        if kept.get(name) is not None:
            kept[name] = SCENE["page"]
    is_written = "method" not in kept and (kept.get("instructions") or kept.get("output_language"))
    if is_written or kept.get("method") in ("abstractive", "hybrid", "written"):
        kept["method"] = "lead"
    return kept


def plausible(body):
    """OpenAPI's file does not say "one source" or "one length", so few bodies would be accepted."""
    if not isinstance(body, dict):
        return body
    if isinstance(body.get("jobs"), list):
        return body | {"jobs": [plausible(job) for job in body["jobs"]]}
    kept = {name: value for name, value in body.items() if value is not None}
    if not kept.keys() & SOURCES:
        kept["text"] = "The dam opened on Monday. It powers two towns."
    if "job" in kept:
        kept["job"] = SCENE["jobs"]["text"]
    for names in (SOURCES, LENGTHS):
        for name in [name for name in names if name in kept][1:]:
            del kept[name]
    return kept


def real_job(case, turn):
    if case.method.upper() == "DELETE":
        headers = {"Authorization": f"Bearer {SCENE['key']}"}
        made = httpx2.post(SCENE["submit"], json={"text": "Hi."}, headers=headers, trust_env=False)
        return made.json()["id"]
    jobs = [*SCENE["jobs"].values(), case.path_parameters["id"]]
    return jobs[turn % len(jobs)]


turns = Counter()


@schemathesis.hook
def before_call(context, case, kwargs):
    turn = turns[case.operation.label]
    turns[case.operation.label] += 1
    case.body = tame(case.body)
    if turn % 4:
        case.body = plausible(case.body)
        if key := (case.headers or {}).get("Idempotency-Key"):
            case.headers["Idempotency-Key"] = f"{turn}{key}"
    if case.query and case.query.get("wait"):
        case.query["wait"] = 0.05
    # A made-up id would only ever show a route's 404.
    if "id" in (case.path_parameters or {}):
        case.path_parameters["id"] = real_job(case, turn)


@schemathesis.hook
def after_call(context, case, response):
    with Path("answers.jsonl").open("a") as answers:
        answer = [case.method.lower(), case.path, case.media_type, response.status_code]
        print(json.dumps(answer), file=answers)
