"""The JSON and the webhook that the manual shows."""

import json
import re
from typing import get_args

import pytest

import gistmill
from dev.loopback import Reply
from dev.processes import wait_until
from gistmill_api.problems import Problem
from gistmill_api.routes.health import Readiness
from gistmill_api.routes.layout import Layout
from gistmill_shared.schemas.jobs import Deliveries, Job, Stage, Status
from gistmill_shared.schemas.results import Chapter, Generated
from tests import samples
from tests.calls import ended, submit, upload
from tests.docs.examples import blocks, only_block

pytestmark = pytest.mark.xdist_group("docs")

MODELS = {
    model.__name__: model
    for model in (Chapter, Deliveries, Generated, Job, Layout, Problem, Readiness)
}


def without_comments(code):
    return re.sub(r" +// .*", "", code)


def shape(value):
    if isinstance(value, dict):
        return {name: shape(item) for name, item in value.items()}
    return shape(value[0]) if isinstance(value, list) and value else type(value)


@pytest.mark.parametrize("block", blocks(r"jsonc? \w+"), ids=lambda block: block.kind)
def test_an_example_has_its_schemas_fields_and_no_others(block):
    language, name = block.kind.split()
    text = without_comments(block.code) if language == "jsonc" else block.code
    parsed = MODELS[name].model_validate_json(text, strict=True)
    assert parsed.model_dump(mode="json") == json.loads(text)


def test_the_job_is_shaped_like_a_real_one(service):
    code = only_block("jsonc Job")
    real = ended(service, upload(service, "report.pdf", samples.pdf(), sentences=1))
    assert shape(json.loads(without_comments(code))) == shape(real)
    for field, values in (("status", Status), ("stage", Stage)):
        listed = re.search(f'"{field}".*// (.*)', code)[1]
        assert tuple(re.split(", | or ", listed)) == get_args(values)


def test_the_problem_is_a_real_one(service):
    refusal = service.http.post("/v1/jobs", json={"text": samples.ARTICLE, "sentence": 3})
    assert refusal.json() == json.loads(only_block("json Problem"))


def test_a_real_webhook_looks_as_shown_and_the_receiver_takes_only_that(service, web, capsys):
    job = submit(service, text=samples.ARTICLE, webhook_url=web.serve("/hook", Reply()))
    sent = wait_until(lambda: web.received)[0]

    head, _, body = only_block("http webhook").partition("\n\n")
    shown, real = json.loads(body), json.loads(sent.body)
    assert real["data"] == ended(service, job)
    real["data"] = {name: real["data"][name] for name in shown["data"]}
    assert shape(shown) == shape(real)
    for name, value in (line.split(": ") for line in head.splitlines()[1:]):
        assert sent.headers[name].startswith(re.match(r"v1,|[a-z/_]*", value)[0])

    secret = service.http.get("/v1/webhooks/secret").json()["secret"]
    exec(only_block("python webhook"), receiver := {})
    receiver["on_webhook"](sent.body, sent.headers, secret)
    assert capsys.readouterr().out == f"job.succeeded {job['id']}\n"
    with pytest.raises(gistmill.GistmillError):
        receiver["on_webhook"](sent.body + b" ", sent.headers, secret)
