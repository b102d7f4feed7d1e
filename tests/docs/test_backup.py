import sqlite3
import subprocess
from contextlib import closing

import pytest
from filelock import FileLock
from sqlalchemy import event

from dev.stack import GISTMILL, MODES, Stack
from gistmill.backups import back_up
from tests import samples
from tests.calls import ended, held_job, result_of, submit, upload
from tests.docs.examples import blocks, run
from tests.migrations.snapshots import FOLDER, extract
from tests.samples import TALK

BACK_UP, RESTORE = (block.code for block in blocks("sh backup"))


@pytest.mark.parametrize(("old", "new"), [MODES, MODES[::-1]])
def test_a_running_service_is_restored_into_the_other_mode(old, new, tmp_path, web):
    with Stack(old, quick_workers=1) as stack:
        key = stack.command("keys", "create", "default")
        done = ended(stack, upload(stack, "report.pdf", samples.pdf()))
        talk = f"/v1/jobs/{ended(stack, upload(stack, 'talk.vtt', TALK))['id']}"
        stack.http.patch(talk, json={"speaker_names": {"Speaker 1": "Ana"}}).raise_for_status()
        running, release = held_job(stack, web)
        run("sh", BACK_UP, tmp_path, stack.environment)
    release.set()
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "monday").rglob("*")} == {0}
    with Stack(new, quick_workers=1) as stack:
        run("sh", RESTORE, tmp_path, stack.environment)
        assert stack.client(key).get(f"/v1/jobs/{done['id']}").json() == done
        result_of(stack, running)
        assert "<v Ana>" in stack.http.get(f"{talk}/export?format=vtt").text
        assert [job["name"] for job in stack.http.get("/v1/jobs?q=keys+gate").json()["jobs"]] == [
            "talk.vtt"
        ]
        read_again = result_of(stack, submit(stack, job=done["id"], reader="pdfplumber"))
        assert read_again["sources"][0]["read_by"] == "pdfplumber"
        again = [GISTMILL, "restore", tmp_path / "monday"]
        refused = subprocess.run(again, env=stack.environment, capture_output=True, text=True)
        assert "has jobs already" in refused.stderr


def test_a_job_that_is_deleted_during_a_backup_is_whole_in_it(stack, tmp_path):
    content = f"{samples.ARTICLE} {tmp_path.name}".encode()
    job = ended(stack, upload(stack, "dam.txt", content))

    @event.listens_for(stack.database.engine, "after_cursor_execute")
    def delete_half_way(connection, cursor, statement, *_):
        if "FROM documents" in statement:
            assert stack.http.delete(f"/v1/jobs/{job['id']}").status_code == 204

    try:
        assert back_up(stack.database, tmp_path).lost_files == 0
    finally:
        event.remove(stack.database.engine, "after_cursor_execute", delete_half_way)
    assert stack.http.get(f"/v1/jobs/{job['id']}").status_code == 404
    assert job["id"].encode() in (tmp_path / "gistmill.db").read_bytes()
    assert content in [file.read_bytes() for file in (tmp_path / "files").iterdir()]


@pytest.fixture
def released(tmp_path):
    extract(FOLDER / "219e1d9-embedded.tar.xz", tmp_path / "old")
    return tmp_path / "old"


def revision(folder):
    with closing(sqlite3.connect(folder / "gistmill.db")) as connection:
        return connection.execute("SELECT * FROM alembic_version").fetchone()[0]


def test_a_released_data_folder_is_backed_up_and_restored_and_left_as_it_was(released, tmp_path):
    with closing(Stack("embedded", data_dir=released)) as old, closing(Stack("embedded")) as new:
        for stack, command in ((old, "backup"), (new, "restore")):
            assert stack.command(command, str(tmp_path / "b")) == "Copied 14 jobs and 6 files."
        assert [*map(revision, (released, tmp_path / "b"))] == ["0001", "0001"]


def test_a_copy_of_a_released_data_folder_is_restored(released):
    before = (released / "gistmill.db").read_bytes()
    with closing(Stack("embedded")) as unstarted:
        assert unstarted.command("restore", str(released)) == "Copied 14 jobs and 6 files."
    assert (released / "gistmill.db").read_bytes() == before


def test_no_command_upgrades_the_database_of_a_server_that_is_running(released):
    with closing(Stack("embedded", data_dir=released)) as stack:
        with FileLock(released / "serve.lock"):
            command = [GISTMILL, "keys", "list"]
            refused = subprocess.run(command, env=stack.environment, capture_output=True, text=True)
        assert ("Stop it" in refused.stderr, revision(released)) == (True, "0001")
        stack.command("keys", "list")
        assert revision(released) > "0001"
