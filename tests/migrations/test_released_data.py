"""Whatever a release stored opens whole, on both databases."""

import signal
import subprocess
import sys

import pytest
from sqlalchemy import func, select, text

from dev.loopback import LoopbackServer, Reply
from dev.processes import wait_until
from gistmill_shared.store.quotas import settle_charges
from gistmill_shared.store.tables import accounts, documents
from tests import samples
from tests.calls import result_of, submit
from tests.migrations.snapshots import FOLDER, Restored, readable

SNAPSHOTS = sorted(FOLDER.glob("*.tar.xz"))
_KILLED_MIGRATION = """
import os, sys
from sqlalchemy import Engine, event
from gistmill.opening import open_database

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.lstrip().startswith(sys.argv[1]):
        os.kill(os.getpid(), 9)

open_database(upgrade=True)
"""


class Upgraded(Restored):
    """After two upgrades that were killed, one while moving data and one at the very end."""

    def prepare(self):
        super().prepare()
        self.web = self.enter_context(LoopbackServer())
        self.web.serve("/held/2", Reply(samples.page()))
        self.web.serve("/hook", Reply())
        # The server that the jobs name has moved to another port.
        moved = {"old": self.recorded["web"], "new": self.web.url}
        with self.database.write() as connection:
            connection.execute(text("UPDATE sources SET url = replace(url, :old, :new)"), moved)
            owed = "UPDATE jobs SET webhook_url = replace(webhook_url, :old, :new)"
            connection.execute(text(owed), moved)
            connection.execute(text("UPDATE webhooks SET run_at = 0"))
            # Or the preview would be past its time.
            connection.execute(text("UPDATE jobs SET finished_at = 4e9 WHERE transient"))
        for statement in ("UPDATE sources", "UPDATE alembic_version"):
            command = [sys.executable, "-c", _KILLED_MIGRATION, statement]
            assert subprocess.run(command, env=self.environment).returncode == -signal.SIGKILL


def assert_kept(now, before):
    """Later releases may add fields."""
    if isinstance(before, dict):
        for name, value in before.items():
            assert_kept(now[name], value)
    elif isinstance(before, list):
        for pair in zip(now, before, strict=True):
            assert_kept(*pair)
    else:
        assert now == before


def test_there_is_a_snapshot_for_each_database():
    assert {"219e1d9-embedded.tar.xz", "219e1d9-cluster.tar.xz"} <= {s.name for s in SNAPSHOTS}


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda file: file.name)
def test_released_data_reads_the_same_and_its_work_is_finished(snapshot):
    with Upgraded(snapshot.name.partition("-")[2].removesuffix(".tar.xz"), snapshot) as stack:
        ended = stack.recorded["ended"]
        ended["owed"][""]["options"]["webhook_url"] = f"{stack.web.url}/hook"
        del ended["preview"][""]["finished_at"]
        for before in ended.values():
            assert_kept(readable(stack, before[""]["id"]), before)
        assert stack.http.get("/v1/webhooks/secret").json()["secret"] == stack.recorded["secret"]
        wait_until(lambda: any(request.path == "/hook" for request in stack.web.received))
        for job_id in stack.recorded["unfinished"].values():
            result_of(stack, {"id": job_id})
        reel = stack.http.get(f"/v1/jobs/{stack.recorded['unfinished']['queued reuse']}/reel")
        assert reel.is_success
        again = submit(stack, job=ended["orphan"][""]["id"], percent=100)
        assert len(result_of(stack, again)["sentences"]) == len(samples.SENTENCES)

        with stack.database.read() as connection:
            of_the_pdf = select(func.count()).where(documents.c.content.contains('"format":"pdf"'))
            # By each of two readers, and by the job that was queued.
            assert connection.scalar(of_the_pdf) == 3
        for job in stack.http.get("/v1/jobs").json()["jobs"]:
            stack.http.delete(f"/v1/jobs/{job['id']}")
        settle_charges(stack.database)
        with stack.database.read() as connection:
            assert connection.scalars(select(accounts.c.stored_bytes)).all() == [0]
            assert connection.execute(select(documents)).all() == []
        assert list((stack.data_dir / "files").iterdir()) == []
