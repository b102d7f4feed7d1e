"""What the fault tests set up and look at."""

import json
import threading
from contextlib import suppress

import psutil
import pytest
from sqlalchemy import select

from dev.loopback import Reply
from dev.processes import wait_until
from dev.stack import ENGINE, MODES
from gistmill_shared.store.tables import jobs
from tests import samples
from tests.calls import ended, result_of, submit

LEASE_SECONDS = 5
BOTH_MODES = [pytest.param(mode, marks=pytest.mark.xdist_group(f"faults {mode}")) for mode in MODES]
embedded_only = pytest.mark.parametrize("stack", BOTH_MODES[:1], indirect=True)
cluster_only = pytest.mark.parametrize("stack", BOTH_MODES[1:], indirect=True)


def row_of(stack, job):
    with stack.database.read() as connection:
        return connection.execute(select(jobs).filter_by(id=job["id"])).one()


def scratch(stack):
    return list((stack.data_dir / "scratch").glob("*"))


def engine_at(stack, web):
    """The engine process that is connected to this server."""
    for engine in stack.members(ENGINE):
        with suppress(psutil.NoSuchProcess):
            if any(c.raddr and c.raddr.port == web.server_port for c in engine.net_connections()):
                return engine
    return None


def process_of(stack, member):
    """The API or the worker that this process belongs to."""
    return next(process for process in stack.processes.values() if member in process.family())


class Download:
    def __init__(self, stack, web):
        self.release = threading.Event()
        self._stack, self._web = stack, web
        hook = web.serve("/hook", Reply())
        self.job = submit(stack, url=web.serve("/page", self._half_and_the_rest), webhook_url=hook)
        wait_until(lambda: scratch(stack) and engine_at(stack, web))

    @property
    def engine(self):
        return wait_until(lambda: engine_at(self._stack, self._web))

    def finish(self):
        """Let it end, and check that it ended once, was reported, and left nothing behind."""
        self.release.set()
        result_of(self._stack, self.job)
        job = ended(self._stack, self.job)
        hooks = wait_until(lambda: [r for r in self._web.received if r.path == "/hook"])
        assert all(json.loads(hook.body)["data"] == job for hook in hooks)
        wait_until(lambda: not scratch(self._stack))
        return job

    def _half_and_the_rest(self, handler):
        page = samples.page() + b" " * 200_000
        handler.send_response(200)
        handler.send_header("Content-Length", str(len(page)))
        handler.end_headers()
        handler.wfile.write(page[:100_000])
        if self.release.wait(240):
            handler.wfile.write(page[100_000:])
