"""The instruction model, wherever it runs: what fits its window, and getting whole replies."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gistmill_engine.context import Context
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.chat.local import load_local
from gistmill_shared.schemas.chat import USUAL_WINDOW, ChatReply, ChatRequest

# Given a request's index and its reply so far, says whether that is all that is needed of it.
Listener = Callable[[int, ChatReply], bool]

# The marks around each message, and whatever a model's template adds of its own.
_TEMPLATE_TOKENS = 100
_MOST_TOKENS = 8192
_PIECE = re.compile(r"[A-Za-z]{1,3}|[!-~\n]")
_SAMPLE_BYTES = 400
# A sample's tokens are taken to be this much fewer than the rest's, and never under this share.
_MARGIN, _LEAST_SCALE = 1.15, 0.2


class Model:
    def __init__(self, context: Context, sample: str) -> None:
        """`sample` is of the text to be read."""
        settings = context.settings
        self.is_local = not settings.llm_url
        if self.is_local:
            context.go_slow()
        self._chat = load_local(context).stream if self.is_local else context.chat
        # For other scripts, tokenizers differ tenfold, so this one is tried.
        sample = sample.encode()[:_SAMPLE_BYTES].decode(errors="ignore")
        is_tried = 4 * _other_bytes(sample) > _SAMPLE_BYTES
        *_, probe = self._chat([ChatRequest("", sample if is_tried else "", 1, is_probe=True)])
        self.window = min(filter(None, [probe.window, settings.llm_context]), default=USUAL_WINDOW)
        self._scale = 1.0
        if is_tried and probe.prompt_tokens:
            counted = probe.prompt_tokens - len(_PIECE.findall(sample)) // 2
            self._scale = min(max(_MARGIN * counted / _other_bytes(sample), _LEAST_SCALE), 1)

    def tokens(self, text: str) -> int:
        """No fewer than the model will count. Three letters are a token, and so is a digit."""
        return len(_PIECE.findall(text)) + math.ceil(self._scale * _other_bytes(text))

    def spare(self, request: ChatRequest) -> int:
        """What is left of the window after the prompt and the longest reply."""
        used = self.tokens(request.system + request.prompt) + request.max_tokens
        return self.window - used - _TEMPLATE_TOKENS

    def ask(self, requests: Sequence[ChatRequest], listener: Listener) -> list[ChatReply]:
        """A reply that runs out of room, as when the model reasons first, is asked for again."""
        replies = self._ask(dict(enumerate(requests)), listener)
        longer = {
            index: replace(own, max_tokens=min(own.max_tokens + self.spare(own), _MOST_TOKENS))
            for index, own in enumerate(requests)
            if replies[index].finish == "length" and self.spare(own) > 0
        }
        replies |= self._ask(longer, listener)
        return [replies[index] for index in range(len(requests))]

    def _ask(self, requests: dict[int, ChatRequest], listener: Listener) -> dict[int, ChatReply]:
        replies: dict[int, ChatReply] = {}
        distinct = list(dict.fromkeys(requests.values()))
        # Each call to a server may cost a run of the job. Here, only a call's end can be cut short.
        for batch in [[own] for own in distinct] if self.is_local else filter(None, [distinct]):
            for reply in self._chat(batch):
                # Ollama cuts a prompt to its window, and says nothing.
                if (reply.prompt_tokens or 0) >= self.window:
                    reply = replace(reply, finish="overflow")
                is_enough = False
                for index in [at for at, own in requests.items() if own == reply.request]:
                    is_enough = reply.finish in (None, "stop", "length") and listener(index, reply)
                    # The last sentence of a reply that is cut short counts as unfinished.
                    is_cut = is_enough and reply.finish != "stop"
                    replies[index] = replace(reply, finish="enough") if is_cut else reply
                if is_enough and reply.request == batch[-1]:
                    break
        return replies


def model_for(brief: Brief) -> Model:
    best = np.argsort(-brief.scores, kind="stable")[:10]
    return Model(brief.context, " ".join(brief.analysis.texts[row] for row in best))


def _other_bytes(text: str) -> int:
    """Of what is not ASCII. No tokenizer makes more than one token of a byte."""
    return len(text.encode()) - len(text.encode("ascii", "ignore"))
