"""The client for the OpenAI-compatible server that the operator named."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from threading import Thread
from typing import Any, Self
from weakref import WeakKeyDictionary

import httpx2

from gistmill_shared.errors import GistmillError
from gistmill_shared.network.guard import trusted_certificates
from gistmill_shared.network.retry_after import seconds_asked
from gistmill_shared.schemas.chat import EXTRAS, ChatReply, ChatRequest, is_overflow
from gistmill_shared.schemas.engine_settings import EngineSettings

OnReply = Callable[[ChatReply], None]

PAUSES = (1, 2, 4, 8, 15)
_LONGEST_PAUSE = 120
_CONNECT_SECONDS = 10
# For all the jobs of one process. More would only queue on a local server, and time out there.
_AT_ONCE = 4
_TURNS: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()
# Of a reply's JSON, for each token allowed. Past this, the server is ignoring its limit.
_CHARACTERS_FOR_A_TOKEN = 2000
_SENTENCE_END = re.compile(r"[.!?।]\s|[\n。！？]")
_ADVICE = {
    401: "Check GISTMILL_LLM_KEY.",
    403: "Check GISTMILL_LLM_KEY.",
    404: "Check GISTMILL_LLM_MODEL, and that GISTMILL_LLM_URL ends as the server's does, in /v1.",
}


class _PassingError(Exception):
    """A failure that may not happen again."""

    def __init__(self, cause: str, pause: float | None = None) -> None:
        self.cause, self.pause = cause, pause


@dataclass
class ChatServer:
    url: str
    model: str | None
    key: str | None = field(repr=False)
    timeout: float
    # How many of the ways to put a request it has turned down.
    _rejected: int = 0

    @classmethod
    def of(cls, settings: EngineSettings) -> Self:
        """Only the whole `Settings` have the key. The engine's process is never given those."""
        secret = getattr(settings, "llm_key", None)
        key = secret.get_secret_value().strip() if secret else None
        return cls(settings.llm_url or "", settings.llm_model, key, settings.llm_timeout_seconds)

    async def ask(
        self, requests: Sequence[ChatRequest], on_reply: OnReply | None = None
    ) -> list[ChatReply]:
        """`on_reply` hears of each reply whenever it gains a sentence, and when it is finished."""
        tell = on_reply or (lambda _: None)
        turns = _TURNS.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(_AT_ONCE))
        client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            verify=trusted_certificates(),
            # The text goes to the operator's server, and to no proxy that happens to be set.
            trust_env=False,
        )
        replies = []
        async with turns, client:
            for request in requests:
                replies.append(await self._persist(client, request, tell))
                tell(replies[-1])
        return replies

    def stream(self, requests: Sequence[ChatRequest]) -> Iterator[ChatReply]:
        """The same, for a caller with no event loop. Closing the iterator stops the model."""
        heard: SimpleQueue[ChatReply | None] = SimpleQueue()
        loop = asyncio.new_event_loop()
        task = loop.create_task(self.ask(requests, heard.put))
        task.add_done_callback(lambda _: heard.put(None))
        thread = Thread(target=loop.run_until_complete, args=[asyncio.wait([task])], daemon=True)
        thread.start()
        try:
            yield from iter(heard.get, None)
            task.result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.join()
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()

    async def _persist(
        self, client: httpx2.AsyncClient, request: ChatRequest, tell: OnReply
    ) -> ChatReply:
        pauses = iter(PAUSES)
        while True:
            try:
                async with asyncio.timeout(self.timeout) as clock:
                    self.model = self.model or await self._only_model(client)
                    if request.is_probe:
                        return await self._probe(client, request, clock)
                    return await self._complete(client, request, tell, clock)
            except TimeoutError:
                raise GistmillError(
                    "timeout",
                    f"The language model's server wrote nothing for {self.timeout:g} s. Use a "
                    "smaller model, or raise GISTMILL_LLM_TIMEOUT_SECONDS.",
                ) from None
            except httpx2.HTTPError as error:
                failure = _PassingError(f"cannot be reached ({type(error).__name__})")
            except _PassingError as error:
                failure = error
            pause = next(pauses, None)
            if pause is None or (failure.pause or 0) > _LONGEST_PAUSE:
                raise _failed(f"{failure.cause}, and was tried again. Try later.")
            await asyncio.sleep(max(pause, failure.pause or 0))

    async def _complete(
        self,
        client: httpx2.AsyncClient,
        request: ChatRequest,
        tell: OnReply,
        clock: asyncio.Timeout,
    ) -> ChatReply:
        bodies = _bodies(request)
        while True:
            body = {"model": self.model, **bodies[self._rejected]}
            async with client.stream("POST", f"{self.url}/chat/completions", json=body) as sent:
                if sent.is_success:
                    return await self._receive(sent, request, tell, clock)
                await sent.aread()
            if sent.status_code != httpx2.codes.TOO_MANY_REQUESTS and is_overflow(sent.text):
                return ChatReply(request, finish="overflow")
            if sent.status_code not in (400, 422) or self._rejected + 1 == len(bodies):
                raise _error_of(sent)
            self._rejected += 1

    async def _receive(
        self, sent: httpx2.Response, request: ChatRequest, tell: OnReply, clock: asyncio.Timeout
    ) -> ChatReply:
        reply, told = ChatReply(request), 0
        room = (request.max_tokens + 100) * _CHARACTERS_FOR_A_TOKEN
        async for event in _events(sent):
            if (room := room - len(event)) < 0:
                return replace(reply, finish="length")
            try:
                chunk = json.loads(event)
                if "error" in chunk:
                    if is_overflow(event):
                        return ChatReply(request, finish="overflow")
                    raise _PassingError("failed in the middle of its answer")
                reply = reply.extended(chunk)
            except (AttributeError, LookupError, TypeError, ValueError):
                raise _failed("does not answer as OpenAI's does. Check GISTMILL_LLM_URL.") from None
            clock.reschedule(asyncio.get_running_loop().time() + self.timeout)
            if not reply.finish and _SENTENCE_END.search(reply.text, max(told - 1, 0)):
                told = len(reply.text) + 1
                tell(reply)
        if not reply.finish:
            raise _PassingError("broke off its answer")
        return reply

    async def _probe(
        self, client: httpx2.AsyncClient, request: ChatRequest, clock: asyncio.Timeout
    ) -> ChatReply:
        root = self.url.removesuffix("/v1")
        reply = ChatReply(request, finish="stop")
        is_ollama = "models" in await _json(client, f"{root}/api/ps")
        # Ollama has a window only once it has loaded the model for a request such as ours.
        if request.prompt or is_ollama:
            trial = replace(request, prompt=request.prompt or "Hello")
            counted = await self._complete(client, trial, lambda _: None, clock)
            reply = replace(reply, prompt_tokens=counted.prompt_tokens)
        names = {self.model, f"{self.model}:latest"}
        places = {
            f"{root}/api/ps": ("models", "context_length"),  # Ollama
            f"{root}/props": ("default_generation_settings", "n_ctx"),  # llama.cpp
            f"{root}/slots": ("data", "n_ctx"),
            f"{self.url}/models": ("data", "max_model_len"),  # vLLM
            f"{root}/api/v0/models": ("data", "loaded_context_length"),  # LM Studio
        }
        for url, (holder, name) in places.items():
            found: Any = (await _json(client, url)).get(holder)
            entries = [e for e in (found if isinstance(found, list) else [found]) if _has(e, name)]
            own = [entry for entry in entries if (entry.get("name") or entry.get("id")) in names]
            if entries:
                return replace(reply, window=min(entry[name] for entry in own or entries))
        return reply

    async def _only_model(self, client: httpx2.AsyncClient) -> str:
        listing = await client.get(f"{self.url}/models")
        if not listing.is_success:
            raise _error_of(listing)
        with suppress(LookupError, TypeError, ValueError):
            (model,) = listing.json()["data"]
            return str(model["id"])
        raise _failed("does not have just one model. Name yours in GISTMILL_LLM_MODEL.")


def _bodies(request: ChatRequest) -> list[dict[str, Any]]:
    """The ways to put it, in the order to try them. OpenAI's own reasoning models need the last."""
    plain = request.body()
    limit = {"max_completion_tokens": request.max_tokens}
    return [plain | EXTRAS, plain, {"messages": plain["messages"], "stream": True, **limit}]


async def _events(response: httpx2.Response) -> AsyncIterator[str]:
    if "text/event-stream" not in response.headers.get("Content-Type", ""):
        await response.aread()
        yield response.text
        return
    # Not `aiter_lines`, which also breaks at separators that JSON may hold unescaped.
    rest = ""
    async for text in response.aiter_text():
        *lines, rest = (rest + text).split("\n")
        for line in lines:
            if line.startswith("data:") and (data := line[5:].strip()) != "[DONE]":
                yield data


async def _json(client: httpx2.AsyncClient, url: str) -> dict[str, Any]:
    """Empty where this kind of server has no such page."""
    response = await client.get(url)
    if response.status_code == httpx2.codes.SERVICE_UNAVAILABLE:
        raise _error_of(response)
    with suppress(ValueError):
        if response.is_success:
            found = response.json()
            return found if isinstance(found, dict) else {"data": found}
    return {}


def _has(entry: object, name: str) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get(name), int) and entry[name] > 0


def _error_of(response: httpx2.Response) -> Exception:
    """Without the server's own words, which may quote the key or the text."""
    status = response.status_code
    if status in (408, 429) or status >= 500:
        asked = seconds_asked(response.headers.get("Retry-After", ""))
        return _PassingError(f"answered {status}", asked)
    return _failed(f"answered {status}. {_ADVICE.get(status, 'Its log has the reason.')}")


def _failed(cause: str) -> GistmillError:
    return GistmillError("model_failed", f"The language model's server {cause}")
