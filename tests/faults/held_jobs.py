"""Jobs that stay running while a fault strikes, and ways to look at them."""

import json
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from sqlalchemy import select

from dev.loopback import Reply
from dev.processes import wait_until
from dev.stack import MODES
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.store import submitting
from gistmill_shared.store.accounts import DEFAULT_ACCOUNT
from gistmill_shared.store.submitting import NewJob, NewSource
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


def lease_end(stack, job):
    return row_of(stack, job).lease_until


def wait_for_expiry(lease_until):
    """For a lease that nobody can renew or reap now. One more renewal may have been under way."""
    wait_until(lambda: time.time() > lease_until + 1, what="the lease to run out")


def scratch(stack):
    return list((stack.data_dir / "scratch").glob("*"))


def _member_with(stack, has):
    for member in stack.members("gistmill"):
        with suppress(psutil.Error, OSError):
            if has(member):
                return member
    return None


def process_of(stack, member):
    """The API or the worker that this process belongs to."""
    return next(process for process in stack.processes.values() if member in process.family())


class Held:
    """A running job that does not end until it is released."""

    def __init__(self, stack, web):
        self._stack, self._web = stack, web
        self.job = self._submit(web.serve("/hook", Reply()))
        self.holder  # noqa: B018

    @property
    def holder(self):
        """The process that is held up by it."""
        return wait_until(lambda: _member_with(self._stack, self._is_held))

    def finish(self):
        """Let it end, and check that it ended once, was reported, and left nothing behind."""
        self.release()
        result_of(self._stack, self.job)
        job = ended(self._stack, self.job)
        hooks = wait_until(lambda: [r for r in self._web.received if r.path == "/hook"])
        assert all(json.loads(hook.body)["data"] == job for hook in hooks)
        wait_until(lambda: not scratch(self._stack))
        return job


class Reading(Held):
    """Its file is a pipe, which keeps the engine waiting."""

    def _submit(self, hook):
        self._file = self._stack.data_dir / "files" / secrets.token_hex(16)
        os.mkfifo(self._file)
        self._pipe = os.open(self._file, os.O_RDWR)
        new = NewJob(JobOptions(webhook_url=hook), [NewSource("dam.txt", blob=self._file.name)])
        submitting.submit(self._stack.database, self._stack.settings, DEFAULT_ACCOUNT, [new])
        return {"id": new.id}

    def _is_held(self, member):
        return self._file in [link.readlink() for link in Path(f"/proc/{member.pid}/fd").iterdir()]

    def release(self):
        if self._pipe is not None:
            if self._file.exists():
                (whole := self._stack.folder / "whole").write_text(samples.ARTICLE)
                whole.replace(self._file)
            os.write(self._pipe, samples.ARTICLE.encode())
            self._pipe = os.close(self._pipe)


class Download(Held):
    """It is half of the way through its download."""

    def _submit(self, hook):
        self._released = threading.Event()
        self.release = self._released.set
        url = self._web.serve("/page", self._half_and_the_rest)
        return submit(self._stack, url=url, webhook_url=hook)

    def _is_held(self, member):
        ports = [own.raddr.port for own in member.net_connections() if own.raddr]
        return self._web.server_port in ports and scratch(self._stack)

    def _half_and_the_rest(self, handler):
        page = samples.page() + b" " * 200_000
        handler.send_response(200)
        handler.send_header("Content-Length", str(len(page)))
        handler.end_headers()
        handler.wfile.write(page[:100_000])
        if self._released.wait(240):
            handler.wfile.write(page[100_000:])
