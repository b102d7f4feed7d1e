"""`written` on a scripted server: its windows and failures, as the real ones' sources have them."""

import threading

import pytest

import gistmill
from dev.loopback import Reply
from dev.processes import wait_until
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings
from tests.chat_servers import KEY, as_json, says
from tests.engine.writing.test_rewrite import reports, rewritten
from tests.samples import ARTICLE

OPENED = "After six years of construction, the dam opened on Monday."
LADDER = "The council promised to build a fish ladder within two years."
GOOD = f"{OPENED} {LADDER}"
VOTE = "The bakers of district 0 voted to give 100 crowns for the wall."
THOUGHT = "Okay, the user wants a summary. A brass band played at noon. That is trivial.\n"


def written(context, *texts, **options):
    return rewritten(context, *texts or [ARTICLE], method="written", **options)


def failure(context, **options):
    with pytest.raises(GistmillError) as raised:
        written(context, **options)
    assert not context.kept
    return raised.value


def test_a_server_gets_the_key_and_no_other_method_reaches_it(server, monkeypatch):
    monkeypatch.setenv("GISTMILL_LLM_URL", server.url)
    monkeypatch.setenv("GISTMILL_LLM_KEY", KEY)
    server.will(GOOD)
    gistmill.summarize(ARTICLE, style="bullets")
    assert not server.web.received
    assert gistmill.summarize(ARTICLE, method="written").summary == GOOD
    assert {own.headers["authorization"] for own in server.web.received} == {f"Bearer {KEY}"}
    assert (server.requests[0]["model"], server.requests[0]["temperature"]) == ("scripted", 0)
    assert "llm_key" not in EngineSettings.model_fields


@pytest.mark.parametrize(
    "first",
    [
        as_json({"error": {"message": "Rate limit reached"}}, 429, Retry_After="0"),
        as_json({"error": {"message": "Loading model", "type": "unavailable_error"}}, 503),
        Reply(b"Bad Gateway", 502),
        says("The dam will supply power to two towns. It", finish=None),
        says("The dam", lambda own: own.wfile.write(b'data: {"error": {"code": 500}}\n\n')),
    ],
    ids=["429", "503", "502", "broken off", "error in the stream"],
)
def test_a_passing_failure_is_tried_again(served, server, first):
    server.will(first, GOOD)
    assert written(served).summary == GOOD
    server.will(first)
    served.kept.clear()
    assert failure(served).code == "model_failed"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (says(), "empty"),
        (says({"reasoning": THOUGHT}), "empty"),
        (says({"refusal": "I can't help with that."}), "refused"),
        (says(OPENED, finish="content_filter"), "refused"),
        (says("I'm sorry, but I can't summarize this text about the river dam."), "refused"),
        (says("Bananas are rich in potassium."), "nothing that the text bears out"),
        (says(OPENED, " The council has promised a", finish="length"), "ran out of room"),
        (says(f"<think>{THOUGHT}{GOOD}", finish="length"), "ran out of room"),
        (says(f"{THOUGHT}{ARTICLE}", finish="length"), "ran out of room"),
        (as_json({"error": {"message": f"Incorrect API key: {KEY}"}}, 401), "GISTMILL_LLM_KEY"),
        (as_json({"error": {"message": "model 'x' not found"}}, 404), "GISTMILL_LLM_MODEL"),
        (as_json({"error": {"message": ARTICLE}}, 400), "400"),
        (Reply(b"<html>Sign in</html>"), "GISTMILL_LLM_URL"),
    ],
    ids=range(13),
)
def test_a_failure_is_never_a_summary(served, server, reply, cause):
    server.will(reply)
    error = failure(served)
    assert (error.code, cause in error.message) == ("model_failed", True), error
    assert KEY not in error.message
    assert "river" not in error.message


def test_a_silent_server_times_out(using, server):
    done = threading.Event()
    server.will(says(lambda _: done.wait(60)))
    assert failure(using(llm_url=server.url, llm_timeout_seconds=0.5)).code == "timeout"
    done.set()


@pytest.mark.parametrize(
    "pieces",
    [
        [{"reasoning": THOUGHT}, GOOD],
        [{"reasoning_content": THOUGHT}, GOOD],
        ["<think>", THOUGHT, "</thi", "nk>\n\n", GOOD],
        [THOUGHT, THOUGHT, "</think>", GOOD],
        [{"content": [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": GOOD}]}],
    ],
    ids=["Ollama", "llama.cpp", "inline", "no opening tag", "parts"],
)
def test_reasoning_is_never_shown(served, server, pieces):
    server.will(says(*pieces))
    assert written(served).summary == GOOD
    assert "band" not in repr(served.shown)


def test_a_reply_whose_reasoning_spent_its_budget_is_given_more(served, server):
    server.will(says({"reasoning": THOUGHT}, finish="length"), GOOD)
    assert written(served).summary == GOOD
    first, second = (request["max_tokens"] for request in server.requests)
    assert 3 * first < second < 4096


def test_a_server_that_rejects_a_parameter_is_asked_without_it(served, server):
    def strict(handler):
        known = {"model", "messages", "stream", "max_completion_tokens"}
        if set(server.requests[-1]) - known:
            return as_json({"error": {"code": "unsupported_parameter"}}, 400)
        return says(GOOD)(handler)

    server.will(strict)
    assert written(served).summary == GOOD


def test_a_server_need_not_stream(served, server):
    server.will(as_json({"choices": [{"message": {"content": GOOD}, "finish_reason": "stop"}]}))
    assert written(served).summary == GOOD


def test_a_server_with_several_models_must_be_told_which(served, server):
    server.web.serve("/v1/models", as_json({"data": [{"id": "one"}, {"id": "two"}]}))
    assert "GISTMILL_LLM_MODEL" in failure(served).message


def test_sentences_are_shown_as_they_pass_and_an_interrupt_hangs_up(served, server):
    hung_up = threading.Event()

    def interrupt(sentences):
        raise KeyboardInterrupt(sentences)

    def wait_for_the_end(handler):
        handler.rfile.read(1)
        hung_up.set()

    served.show = interrupt
    server.will(says(f"{OPENED}\n", wait_for_the_end))
    with pytest.raises(KeyboardInterrupt, match=OPENED):
        written(served)
    wait_until(hung_up.is_set)


def size_of(request):
    """As a tokenizer with a small vocabulary would count."""
    text = "".join(message["content"] for message in request["messages"])
    return len(text) / 3.5 + request["max_tokens"]


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("/api/ps", {"models": [{"name": "scripted:latest", "context_length": 1024}]}),
        ("/props", {"default_generation_settings": {"n_ctx": 1024}}),
        ("/slots", [{"id": 0, "n_ctx": 1024}]),
        ("/v1/models", {"data": [{"id": "scripted", "max_model_len": 1024}]}),
        ("/api/v0/models", {"data": [{"id": "scripted", "loaded_context_length": 1024}]}),
        (None, None),
    ],
    ids=["Ollama", "llama.cpp", "its slots", "vLLM", "LM Studio", "the setting"],
)
def test_nothing_overruns_the_loaded_window(using, server, path, page):
    server.web.serve(path or "/", as_json(page))
    server.will(VOTE)
    written(using(llm_url=server.url, llm_context=8192 if path else 1024), reports(300))
    assert 500 < max(map(size_of, server.requests)) <= 1024


def test_a_window_that_nobody_tells_is_found_by_its_error(served, server):
    def small(handler):
        if size_of(server.requests[-1]) > 800:
            message = "This model's maximum context length is 800 tokens."
            return as_json({"error": {"message": message}}, 400)
        return says(VOTE)(handler)

    server.will(small)
    # So small a window calls for several parts, and the script is true only of the first.
    assert written(served, reports(300)).generated[0].text == VOTE
    sizes = list(map(size_of, server.requests))
    assert sizes[0] > 800 >= sizes[-1]
    server.will(as_json({"error": {"type": "exceed_context_size_error"}}, 400))
    served.kept.clear()
    assert "window is too small" in failure(served).message


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("http://127.0.0.1:11434", "http://127.0.0.1:11434/v1"),
        ("https://example.com/api/v1/chat/completions/", "https://example.com/api/v1"),
    ],
)
def test_the_address_may_be_typed_in_the_usual_ways(given, used):
    assert EngineSettings(llm_url=given).llm_url == used


@pytest.mark.parametrize("url", ["localhost:11434", "https://me:secret@example.com/v1"])
def test_an_address_is_whole_and_holds_no_key(url):
    with pytest.raises(ValueError, match="Give"):
        EngineSettings(llm_url=url)
