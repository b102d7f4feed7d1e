"""The system's own Firefox, driven by WebDriver BiDi. Playwright cannot drive Debian's."""

import json
import shutil
from contextlib import contextmanager

from websockets.sync.client import connect

from dev.processes import Process, free_port, wait_until

# The service is reached by its number, and Firefox is to reach nothing else.
_PREFERENCES = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}


class Tab:
    def __init__(self, socket):
        self.faults = []
        self._socket = socket
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(90)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def do(self, method, **params):
        return self._send(method, context=self._context, **params)

    def _run(self, script):
        target = {"context": self._context}
        ran = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert ran["type"] == "success", ran
        return ran["result"]

    def evaluate(self, script):
        return json.loads(
            self._run(f"(async () => JSON.stringify(await ({script}) ?? null))()")["value"]
        )

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)"
        )

    def find(self, selector, text="", index=0):
        """Waits for it."""
        script = (
            f"[...document.querySelectorAll({selector!r})]"
            f".filter(e => e.textContent.includes({text!r})).at({index})"
        )
        shared = wait_until(lambda: self._run(script).get("sharedId"), what=f"{selector} {text}")
        return script, {"sharedId": shared}

    def click(self, *which):
        script, element = self.find(*which)
        self.evaluate(f"{script}.scrollIntoView({{block: 'nearest'}})")
        there = {"type": "element", "element": element}
        steps = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": there},
            *({"type": step, "button": 0} for step in ("pointerDown", "pointerUp")),
        ]
        self.do("input.performActions", actions=[{"type": "pointer", "id": "m", "actions": steps}])

    def type(self, keys):
        steps = [{"type": step, "value": key} for key in keys for step in ("keyDown", "keyUp")]
        self.do("input.performActions", actions=[{"type": "key", "id": "k", "actions": steps}])


@contextmanager
def firefox_tab(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "The page's tests need Firefox on PATH."
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    port, log = free_port(), profile / "firefox.log"
    flags = ["--headless", "--profile", str(profile), f"--remote-debugging-port={port}"]
    process = Process([program, *flags], log)
    process.start()
    try:
        process.wait_for(lambda: "WebDriver BiDi listening" in log.read_text())
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
            yield Tab(socket)
    finally:
        process.kill()
