"""What a released commit stored, and what its clients could read of it.

For each release, run `python -m tests.migrations.snapshots COMMIT` and commit what it writes.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from dev.install import find_program
from dev.loopback import LoopbackServer, Reply
from dev.processes import ffmpeg, wait_until
from dev.stack import MODES, Stack
from tests import samples
from tests.calls import ended, held_job, submit, upload
from tests.released import unpack

FOLDER = Path(__file__).parents[1] / "data/released"
KEY = "the-key-of-the-snapshots"
_PARTS = (
    "",
    "/text",
    "/text?source=1",
    "/layout",
    "/media",
    "/reel",
    "/export?format=vtt",
    "/export",
)


def readable(stack, job_id):
    """Each thing that a client can get of a job."""
    found = {}
    for part in _PARTS:
        reply = stack.http.get(f"/v1/jobs/{job_id}{part}")
        kind = reply.headers["content-type"]
        if not reply.is_success:
            found[part] = reply.status_code
        elif kind.startswith(("audio/", "video/")):
            found[part] = [kind, hashlib.sha256(reply.content).hexdigest()]
        else:
            found[part] = reply.json() if "json" in kind else reply.text
    return found


def extract(snapshot, folder):
    with tarfile.open(snapshot) as archive:
        # Debian 12's Python has no filters.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)


class Restored(Stack):
    """Today's service, started on a snapshot."""

    def __init__(self, mode, snapshot):
        super().__init__(mode, api_key=KEY)
        self.http = self.client(KEY)
        extract(snapshot, self.data_dir)
        self.recorded = json.loads((self.data_dir / "recorded.json").read_text())

    def prepare(self):
        if self.mode == "cluster":
            with psycopg.connect(self.environment["GISTMILL_DATABASE_URL"]) as connection:
                connection.execute((self.data_dir / "dump.sql").read_text())


def _ended_jobs(stack, web, folder):
    def done(job):
        return ended(stack, job)["id"]

    ffmpeg("-i", samples.JFK, "-t", 9, "-b:a", "12k", talk := folder / "talk.opus")
    pair = [
        {"text": samples.ARTICLE, "title": "大坝"},
        {"url": web.serve("/a", Reply(samples.page()))},
    ]
    jobs = {
        "text and link": done(submit(stack, sources=pair, metadata={"a": 1})),
        "pdf": done(upload(stack, "dam.pdf", samples.pdf())),
        "failed": done(upload(stack, "broken.pdf", b"%PDF-1.4 and no more")),
        "recording": done(
            upload(stack, "talk.opus", talk.read_bytes(), sentences="1", include="reel")
        ),
        "owed": done(
            submit(stack, text="Tell me.", webhook_url=web.serve("/hook", Reply(status=503)))
        ),
    }
    wait_until(lambda: stack.http.get(f"/v1/jobs/{jobs['owed']}/deliveries").json()["deliveries"])
    for name in ("text and link", "pdf"):
        jobs[f"reused {name}"] = done(submit(stack, job=jobs[name], sentences=1))
    jobs["preview"] = done(submit(stack, job=jobs["pdf"], transient=True))
    jobs["read again"] = done(submit(stack, job=jobs["pdf"], reader="pdfplumber"))
    deleted = done(upload(stack, "dam.txt", samples.ARTICLE.encode()))
    jobs["orphan"] = done(submit(stack, job=deleted))
    stack.http.delete(f"/v1/jobs/{deleted}")
    return jobs


def _record(commit, mode, folder):
    stack = Stack(mode, api_key=KEY, quick_workers=1, lease_seconds=3)
    stack.http = stack.client(KEY)
    stack.environment["PYTHONPATH"] = unpack(commit, folder / "source")["PYTHONPATH"]
    with stack, LoopbackServer() as web:
        jobs = _ended_jobs(stack, web, folder)
        unfinished = {
            "running": held_job(stack, web)[0],
            "queued text": submit(stack, text=samples.ARTICLE),
            "queued file": upload(stack, "dam.pdf", samples.pdf()),
            "queued reuse": submit(stack, job=jobs["recording"], sentences=1, include=["reel"]),
        }
        recorded = {
            "web": web.url,
            "secret": stack.http.get("/v1/webhooks/secret").json()["secret"],
            "ended": {name: readable(stack, job_id) for name, job_id in jobs.items()},
            "unfinished": {name: job["id"] for name, job in unfinished.items()},
        }
        for name in stack.processes.keys() - {"postgres"}:
            stack.processes[name].kill()
        shutil.rmtree(stack.data_dir / "scratch")
        (stack.data_dir / "recorded.json").write_text(json.dumps(recorded))
        if mode == "cluster":
            url = stack.environment["GISTMILL_DATABASE_URL"]
            dump = subprocess.check_output(
                [find_program("pg_dump"), "--inserts", "-O", url], text=True
            )
            (stack.data_dir / "dump.sql").write_text(re.sub(r"(?m)^(\\|--).*", "", dump))
        with tarfile.open(FOLDER / f"{commit}-{mode}.tar.xz", "w:xz") as archive:
            archive.add(stack.data_dir, ".")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for each in MODES:
        with TemporaryDirectory() as temporary:
            _record(sys.argv[1], each, Path(temporary))
