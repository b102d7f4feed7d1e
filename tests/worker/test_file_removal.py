import os
import shutil
import time
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from sqlalchemy import update

from gistmill_migrations import migrate
from gistmill_shared.store.deleting import delete_jobs
from gistmill_shared.store.file_removal import keeping_files, remove_noted, remove_strays
from gistmill_shared.store.tables import installation, pending_deletes
from tests.worker.stores import Store, away


def test_only_old_files_of_this_database_that_no_job_uses_are_strays(store, tmp_path):
    files = store.settings.data_dir / "files"

    def aged(key):
        os.utime(files / key, (time.time() - 86_400,) * 2)
        return key

    used, reel, _ = (aged(store.put()) for _ in range(3))
    store.add_ended(blob=used, reel=reel)
    just_stored = store.put()
    neighbour = Store(data_dir=tmp_path, storage_url=str(files))
    with closing(neighbour.database):
        migrate(neighbour.database)
        theirs = aged(neighbour.put())
        remove_strays(store.database, store.blobs)
        assert store.files() == {used, reel, just_stored}
        assert neighbour.files() == {theirs}
    (files / theirs).unlink()


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_while_the_volume_is_away_no_file_is_lost_stored_or_forgotten(store, leaves_mount_point):
    job_id = store.add_ended(blob=(key := store.put()))
    with away(store.settings.data_dir / "files", leaves_mount_point):
        for use in (store.put, store.blobs.check, lambda: store.blobs.local_file(key, None)):
            with pytest.raises(OSError, match="not mounted") as raised:
                use()
            assert not isinstance(raised.value, FileNotFoundError)
        assert delete_jobs(store.database, store.blobs, "ana", [job_id])
        remove_noted(store.database, store.blobs)
    assert store.files() == {key}
    remove_noted(store.database, store.blobs)
    assert (store.files(), store.rows(pending_deletes)) == (set(), [])


def test_a_process_that_starts_without_the_volume_stores_nothing_in_its_mount_point(
    tmp_path, monkeypatch
):
    volume, mounted = tmp_path / "volume", []
    # Mounting takes privileges that a test may lack.
    monkeypatch.setattr(psutil, "disk_partitions", lambda **_: mounted)
    settings = {"data_dir": tmp_path, "storage_url": str(volume / "files")}
    mounted.append(SimpleNamespace(mountpoint=str(volume)))
    with closing((before := Store(**settings)).database):
        migrate(before.database)
        before.blobs.delete(before.put())

    was_mounted = mounted.pop()
    volume.rename(elsewhere := tmp_path / "elsewhere")
    with closing((after := Store(**settings)).database):
        with pytest.raises(OSError, match="not mounted"):
            after.put()
        shutil.rmtree(volume)
        elsewhere.rename(volume)
        mounted.append(was_mounted)
        assert {after.put()} == after.files()


def test_a_file_outlasts_its_job_while_a_backup_may_need_it(store):
    job_id = store.add_ended(blob=(key := store.put()))
    with keeping_files(store.database):
        delete_jobs(store.database, store.blobs, "ana", [job_id])
        assert store.files() == {key}
    with store.database.write() as connection:
        connection.execute(update(installation).values(keep_files_until=time.time() - 1))
    remove_noted(store.database, store.blobs)
    assert store.files() == set()
