"""Language models' servers on loopback: one that follows a script, and llama.cpp's own."""

import json
import subprocess
import sys
from contextlib import contextmanager

from dev.loopback import Reply
from dev.stand_ins import stand_in

KEY = "sk-not-a-real-key-5481"

_LLAMA_CPP = """
import sys, xllamacpp
own = xllamacpp.CommonParams()
own.model.path, own.n_ctx, own.api_keys = sys.argv[1], int(sys.argv[2]), [sys.argv[3]]
own.hostnames, own.n_parallel, own.verbosity, own.warmup = ["127.0.0.1"], 1, -1, False
own.cpuparams.n_threads = own.cpuparams_batch.n_threads = 1
server = xllamacpp.Server(own)
print(server.listening_address, flush=True)
sys.stdin.read()
"""


@contextmanager
def llama_cpp(window):
    """The address of llama.cpp's HTTP server, with the stand-in model."""
    model = stand_in("GISTMILL_LLM_MODEL")
    command = [sys.executable, "-c", _LLAMA_CPP, model, str(window), KEY]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().decode().strip() + "/v1"
        finally:
            process.kill()


def as_json(value, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(json.dumps(value).encode(), status, {"Content-Type": "application/json"} | headers)


def says(*pieces, finish="stop"):
    """A streamed reply. A piece is text, a whole delta, or a function to call on the way."""

    def route(handler):
        def send(**choice):
            chunk = json.dumps({"choices": [choice]}, ensure_ascii=False)
            handler.wfile.write(f"data: {chunk}\n\n".encode())

        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream")
        handler.end_headers()
        for piece in pieces:
            if callable(piece):
                piece(handler)
            else:
                send(delta=piece if isinstance(piece, dict) else {"content": piece})
        if finish:
            send(delta={}, finish_reason=finish)
            handler.wfile.write(b"data: [DONE]\n\n")

    return route


class Scripted:
    """Gives its `replies` in turn, and then the last one again."""

    def __init__(self, web):
        self.web, self.url, self.replies = web, f"{web.url}/v1", []
        web.serve("/v1/models", as_json({"data": [{"id": "scripted"}]}))
        web.serve("/v1/chat/completions", self._reply)

    def will(self, *replies):
        self.replies = [says(own) if isinstance(own, str) else own for own in replies]

    @property
    def requests(self):
        return [json.loads(own.body) for own in self.web.received if own.body]

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def _reply(self, handler):
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(handler) if callable(reply) else reply
