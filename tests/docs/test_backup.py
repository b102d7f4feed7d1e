import os
from pathlib import Path

import pytest

from dev.install import find_program
from dev.stack import MODES, Stack
from tests import samples
from tests.calls import ended, held_job, result_of, submit, upload
from tests.docs.examples import blocks, run

STEPS = [block.code for block in blocks("sh backup")]


@pytest.mark.parametrize(
    ("mode", "back_up", "restore"),
    list(zip(MODES, STEPS[::2], STEPS[1::2], strict=True)),
    ids=MODES,
)
def test_a_backup_of_a_running_service_restores_jobs_files_and_keys(
    mode, back_up, restore, tmp_path, web
):
    programs = Path(find_program("initdb")).resolve().parent
    path = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    with Stack(mode, lease_seconds=3) as stack:
        key = stack.command("keys", "create", "default")
        done = ended(stack, upload(stack, "report.pdf", samples.pdf()))
        running, release = held_job(stack, web)
        run("sh", back_up, tmp_path, stack.environment | path)
        for name, process in stack.processes.items():
            if name not in ("postgres", "redis"):
                process.kill()
        release.set()
        stack.data_dir.rename(stack.folder / "lost")
        if mode == "cluster":
            stack.environment["GISTMILL_DATABASE_URL"] = stack.processes["postgres"].database("new")
        run("sh", restore, tmp_path, stack.environment | path)
        stack.revive()

        assert stack.client(key).get(f"/v1/jobs/{done['id']}").json() == done
        result_of(stack, running)
        read_again = result_of(stack, submit(stack, job=done["id"], reader="pdfplumber"))
        assert read_again["sources"][0]["read_by"] == "pdfplumber"
