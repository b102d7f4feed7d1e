import os
import subprocess
from pathlib import Path

import pytest

from dev.install import find_program
from dev.stack import Stack
from tests import samples
from tests.calls import ended, held_job, result_of, submit, upload
from tests.docs.examples import block_starting


@pytest.mark.parametrize(("mode", "kind"), [("embedded", "one machine"), ("cluster", "a cluster")])
def test_a_backup_of_a_running_service_restores_jobs_files_and_keys(mode, kind, tmp_path, web):
    def run(words, stack):
        programs = Path(find_program("initdb")).resolve().parent
        environment = stack.environment | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        code = block_starting(f"# {words} {kind}")
        subprocess.run(["bash", "-ec", code], cwd=tmp_path, env=environment, check=True)

    with Stack(mode, lease_seconds=3) as stack:
        key = stack.command("keys", "create", "default")
        done = ended(stack, upload(stack, "report.pdf", samples.pdf()))
        running, release = held_job(stack, web)
        run("Back up", stack)
        for name, process in stack.processes.items():
            if name not in ("postgres", "redis"):
                process.kill()
        release.set()
        stack.data_dir.rename(stack.folder / "lost")
        if mode == "cluster":
            stack.environment["GISTMILL_DATABASE_URL"] = stack.processes["postgres"].database("new")
        run("Restore", stack)
        stack.revive()

        assert stack.client(key).get(f"/v1/jobs/{done['id']}").json() == done
        result_of(stack, running)
        read_again = result_of(stack, submit(stack, job=done["id"], reader="pdfplumber"))
        assert read_again["sources"][0]["read_by"] == "pdfplumber"
