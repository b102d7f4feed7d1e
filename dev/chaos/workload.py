"""The jobs, and the server that has their pages and language model and takes their webhooks."""

import json
import random
import time
from collections import Counter
from functools import partial
from http.server import BaseHTTPRequestHandler
from typing import Any

from dev.install import ROOT
from dev.loopback import LoopbackServer, Reply

_WORDS = ("river", "dam", "town", "farm", "power", "price", "council", "salmon", "valley", "loan")
_OPENING = "The dam opened on Monday."
_RECORDING = ROOT / "tests/data/jfk_moon.mp3"
# By the last two digits of a job's number.
_OPTIONS: dict[int, dict[str, Any]] = {
    21: {"questions": ["When did the dam open?"]},
    42: {"include": ["minutes"]},
    63: {"method": "written"},
    84: {"include": ["themes"]},
}


def _text(number: int) -> str:
    chance = random.Random(number)
    sentences = (" ".join(chance.choices(_WORDS, k=12)).capitalize() + "." for _ in range(40))
    return "\n\n".join([_OPENING, *sentences])


def request_of(number: int, site: str) -> dict[str, Any]:
    """The arguments of the POST that makes this job."""
    fields = {"webhook_url": f"{site}/hook?{number}", "language": "en"}
    fields |= _OPTIONS.get(number % 100, {})
    if number % 1000 == 500:
        return {"files": {"file": (_RECORDING.name, _RECORDING.read_bytes())}, "data": fields}
    if number % 10 == 0:
        return {"files": {"file": ("notes.txt", _text(number).encode())}, "data": fields}
    if number % 10 == 5:
        return {"json": {"url": f"{site}/page?{number}", **fields}}
    return {"json": {"text": _text(number), **fields}}


class Site(LoopbackServer):
    """It refuses the first webhook of every twentieth job, and is slow with pages and replies."""

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self.taken: Counter[int] = Counter()
        self._to_refuse = set(range(0, jobs, 20))
        self.routes = {f"/hook?{number}": partial(self._take, number) for number in range(jobs)}
        self.routes |= {f"/page?{number}": partial(self._page, number) for number in range(jobs)}
        self.serve("/v1/models", Reply(b'{"data": [{"id": "slow"}]}'))
        self.serve("/v1/chat/completions", self._chat)

    def _chat(self, _: BaseHTTPRequestHandler) -> Reply:
        time.sleep(0.5)
        chunk = json.dumps({"choices": [{"delta": {"content": _OPENING}, "finish_reason": "stop"}]})
        events = f"data: {chunk}\n\ndata: [DONE]\n\n"
        return Reply(events.encode(), headers={"Content-Type": "text/event-stream"})

    def _page(self, number: int, _: BaseHTTPRequestHandler) -> Reply:
        time.sleep(0.2)
        return Reply(_text(number).encode())

    def _take(self, number: int, _: BaseHTTPRequestHandler) -> Reply:
        if number in self._to_refuse:
            self._to_refuse.discard(number)
            return Reply(status=503)
        self.taken[number] += 1
        return Reply(status=204)
