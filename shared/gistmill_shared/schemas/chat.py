"""What is asked of a language model and what it replies, in and out of OpenAI's chat format."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

# `overflow`: the prompt did not fit the window. `enough`: the rest was not needed.
Finish = Literal["stop", "length", "refusal", "overflow", "enough"]

# Ollama's smallest default, and so what is assumed of a server that does not tell its own.
USUAL_WINDOW = 4096

_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "refusal"}
_OVERFLOW = re.compile(
    r"context[ _](?:size|length|window)|maximum (?:model|context) length|prompt is too long",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ChatRequest:
    system: str
    prompt: str
    max_tokens: int
    # Asks for the model's window, and how many tokens the prompt is, if there is one.
    is_probe: bool = False

    def body(self) -> dict[str, Any]:
        """What every server takes. Left out, the temperature would be 1."""
        turns = {"system": self.system, "user": self.prompt}
        return {
            "messages": [{"role": role, "content": text} for role, text in turns.items() if text],
            "max_tokens": self.max_tokens,
            "temperature": 0,
            "stream": True,
        }


# Each is known to only some servers. Reasoning spends the budget for the answer, so it is off.
EXTRAS = {
    "stream_options": {"include_usage": True},
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
}


@dataclass(frozen=True)
class ChatReply:
    request: ChatRequest
    # All of it so far. Reasoning that comes in a field of its own is never kept.
    text: str = ""
    # None while the model is still writing.
    finish: Finish | None = None
    prompt_tokens: int | None = None
    # The share of the prompt that the model has read.
    read: float = 0
    # Only for a probe.
    window: int | None = None

    def extended(self, chunk: dict[str, Any]) -> "ChatReply":
        """With a streamed chunk added, or a whole completion from a server that does not stream."""
        choice = (chunk.get("choices") or [{}])[0]
        said = choice.get("delta") or choice.get("message") or {}
        content = said.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        finish = self.finish
        if said.get("refusal"):
            finish = "refusal"
        elif (reason := choice.get("finish_reason")) and reason not in ("abort", "error"):
            finish = finish or _FINISHES.get(reason, "stop")
        counted = (chunk.get("usage") or {}).get("prompt_tokens") or self.prompt_tokens
        reading = chunk.get("prompt_progress")
        read = reading["processed"] / reading["total"] if reading else 1
        text = self.text + content
        return replace(self, text=text, finish=finish, prompt_tokens=counted, read=read)


def is_overflow(complaint: str) -> bool:
    return bool(_OVERFLOW.search(complaint))
