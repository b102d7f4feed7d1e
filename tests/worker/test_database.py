import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from dev.processes import free_port
from gistmill_migrations import migrate
from gistmill_shared.errors import GistmillError
from gistmill_shared.logs import describe
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database, connection_options
from gistmill_shared.store.deleting import delete_jobs
from gistmill_worker.keeper import Keeper
from tests.worker.stores import Store

# It has a small disk to itself, in a mount namespace of its own.
_ON_A_FULL_DISK = """
import sys
from pathlib import Path
from gistmill_migrations import migrate
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.deleting import delete_jobs
from tests.worker.stores import Store

store, ids = Store(data_dir=sys.argv[1]), []
migrate(store.database)
store.database.tend()
for text in ("word " * 100_000, "word"):
    try:
        while True:
            ids += store.add(text=text)
    except OUTAGE as error:
        assert "full" in str(error), error
file = Path(sys.argv[1], "gistmill.db")
full = file.stat().st_size
for job_id in ids:
    assert delete_jobs(store.database, store.blobs, "ana", [job_id])
    store.database.tend()
assert file.stat().st_size < full / 10
print(len(store.add(text="word " * 100_000)))
"""


def test_jobs_can_be_deleted_from_a_full_disk_and_the_file_shrinks(tmp_path):
    script = 'mount -t tmpfs -o size=24m tmpfs "$1" && exec "$2" -c "$3" "$1"'
    own_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    if os.geteuid() and subprocess.run([*own_disk[:3], "true"]).returncode:
        pytest.skip("This system lets only root make a mount namespace")
    assert subprocess.check_output([*own_disk, tmp_path, sys.executable, _ON_A_FULL_DISK]) == b"1\n"


def test_a_delete_does_not_wait_for_a_long_read_and_its_text_goes_after_it(tmp_path):
    def is_on_disk():
        return any(b"Xanadu" in file.read_bytes() for file in tmp_path.glob("gistmill.db*"))

    store = Store(data_dir=tmp_path)
    with closing(store.database), closing(sqlite3.connect(tmp_path / "gistmill.db")) as reader:
        migrate(store.database)
        ids = store.add(text="Xanadu is a secret.")
        reader.executescript("BEGIN; SELECT * FROM jobs")
        assert delete_jobs(store.database, store.blobs, "ana", ids)
        assert is_on_disk()
        reader.rollback()
        store.database.tend()
        assert not is_on_disk()


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(GistmillError, match=r"3\.35 or later"):
        Database(Settings(data_dir=tmp_path))


def test_a_url_may_name_several_hosts(store):
    url = store.settings.database_url or "postgresql+psycopg://ana@127.0.0.1:1/gistmill"
    url = url.replace("@", f"@127.0.0.1:{free_port()},")
    settings = Settings(database_url=url, broker_url="-")
    assert connection_options(settings)["target_session_attrs"] == "read-write"
    if store.database.is_postgresql:
        with closing(Database(settings)) as database, database.read() as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1


def test_a_garbled_url_is_refused_without_its_password():
    with pytest.raises(GistmillError, match="GISTMILL_DATABASE_URL") as raised:
        Database(Settings(database_url="mysql://ana:sesame@host/db", broker_url="-"))
    assert "sesame" not in raised.value.message


def test_a_write_that_must_wait_logs_its_cause_once(own_store, caplog):
    store = own_store()
    statements = iter(["SELECT * FROM nowhere"] * 2 + ["SELECT 1"])

    def write():
        with store.database.read() as connection:
            return connection.exec_driver_sql(next(statements)).scalar()

    assert Keeper(store.settings, store.database, threading.Event()).persist(write)
    first, second = caplog.records
    assert ("SQLITE_ERROR" in describe(first.exc_info[1]), bool(second.exc_info)) == (True, False)
