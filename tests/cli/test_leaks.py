"""What the command must not hand to a proxy or a terminal."""

import json

import pytest

from gistmill.client import Client
from gistmill.session import is_this_machine
from tests import samples
from tests.assistants import talk
from tests.cli.running import gistmill

CAPTIONS = "1\n00:00:01,000 --> 00:00:04,000\nThe dam \x1b]0;x\x07opened \x9b2Jon Monday morning.\n"


def test_a_server_on_this_machine_is_never_reached_through_a_proxy(stack, web, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, web.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with Client(stack.url, stack.key, retries=0) as client:
        assert client.summarize(samples.ARTICLE).summary
    assert web.received == []


def test_this_machine_is_known_by_any_of_its_names():
    names = ["127.0.0.2", "::1", "::ffff:127.0.0.1", "0.0.0.0", "localhost.", "app.localhost"]
    assert all(map(is_this_machine, names))
    assert not any(map(is_this_machine, ["192.0.2.1", "localhost.example.com"]))


@pytest.mark.parametrize("format", [None, "txt", "md", "srt", "vtt", "json"])
def test_no_format_prints_a_documents_escape_codes(format, tmp_path):
    (tmp_path / "talk.srt").write_text(CAPTIONS)
    flags = ["--format", format] if format else []
    printed = gistmill("summarize", tmp_path / "talk.srt", *flags, check=True).stdout
    assert "Monday morning" in printed
    assert not set("\x1b\x07\x9b") & set(printed)
    if format == "json":
        assert "\x9b" in json.loads(printed)["summary"]


def test_an_assistants_files_go_to_no_server_but_one_that_is_named_by_the_flag(web):
    variables = {"GISTMILL_SERVER": web.url, "GISTMILL_API_KEY": "key"}

    async def conversation(call, _):
        assert samples.SENTENCES[0] in await call("summarize", text=samples.SENTENCES[0])

    talk(conversation, command=["mcp"], variables=variables)
    assert web.received == []
