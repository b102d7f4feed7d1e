"""Where the jobs of `gistmill mcp` run: on a server, or in this process."""

import asyncio
import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from mcp.server.stdio import stdio_server

from gistmill.client import Client
from gistmill.commands.terminal import coded
from gistmill.inputs import Input, gather
from gistmill_api.assistants.tools import MOST_FOUND, WAIT_SECONDS, Jobs, server_for
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.jobs import Job, Stage
from gistmill_shared.schemas.results import Notice
from gistmill_shared.schemas.submissions import JobOptions, Submission, SubmittedSource
from gistmill_shared.store.search_terms import terms_of

# Each holds its documents in memory.
_MOST_KEPT = 100


def serve(jobs: Jobs) -> None:
    async def answer() -> None:
        server = server_for(jobs)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(answer())


def _split(fields: dict[str, Any]) -> tuple[list[Input], str | None, dict[str, Any]]:
    """The inputs, or else the job to reuse; and the options."""
    options = {name: fields[name] for name in fields.keys() & JobOptions.model_fields.keys()}
    if "path" not in fields:
        given = parse(Submission, fields)
        one = {name: fields[name] for name in fields.keys() & SubmittedSource.model_fields.keys()}
        return (
            [] if given.job else [*(given.sources or [parse(SubmittedSource, one)])],
            given.job,
            options,
        )
    if fields.keys() & {"text", "url", "job", "sources"}:
        raise GistmillError("invalid_request", "Give `path` or another source, not both.")
    return gather(Path(str(fields["path"])).expanduser(), None, None), None, options


@dataclass
class RemoteJobs:
    client: Client
    opens_files = True

    async def submit(self, fields: dict[str, Any]) -> Job:
        inputs, earlier, options = _split(fields)
        submit = partial(self.client.submit, inputs, job=earlier, title=fields.get("title"))
        return await asyncio.to_thread(submit, wait=WAIT_SECONDS, **options)

    async def get(self, job_id: str) -> Job:
        return await asyncio.to_thread(self.client.get, job_id, wait=WAIT_SECONDS)

    async def search(self, words: str) -> Sequence[Job]:
        found = self.client.jobs(query=words, page_size=MOST_FOUND)
        return await asyncio.to_thread(list, islice(found, MOST_FOUND))


@dataclass
class _Run:
    job: Job
    inputs: Sequence[Input]
    documents: Sequence[Document] = ()
    has_ended: threading.Event = field(default_factory=threading.Event)


class LocalJobs:
    """They last as long as this process does."""

    opens_files = True

    def __init__(self) -> None:
        self._runs: dict[str, _Run] = {}

    async def submit(self, fields: dict[str, Any]) -> Job:
        inputs, earlier, given = _split(fields)
        options = parse(JobOptions, given)
        job = Job(
            id=f"job_{secrets.token_hex(6)}",
            name=inputs[0].name if inputs else "",
            status="running",
            stage=None,
            progress=0,
            created_at=datetime.now(UTC),
            attempts=1,
            started_at=None,
            finished_at=None,
            options=given,
            error=None,
        )
        run = _Run(job, inputs)
        if earlier:
            before = self._find(earlier)
            job.name, run.inputs = before.job.name, before.inputs
            if not any(options.differ_from(each.read_with) for each in before.documents):
                run.documents = before.documents
        self._runs[job.id] = run
        if len(self._runs) > _MOST_KEPT:
            del self._runs[next(iter(self._runs))]
        threading.Thread(target=_work, args=(run, options), daemon=True).start()
        return await self.get(job.id)

    async def get(self, job_id: str) -> Job:
        run = self._find(job_id)
        await asyncio.to_thread(run.has_ended.wait, WAIT_SECONDS)
        return run.job

    async def search(self, words: str) -> Sequence[Job]:
        wanted = set(terms_of("", [words]))
        return [
            run.job
            for run in reversed(self._runs.values())
            if not run.job.options.get("transient")
            and wanted <= set(terms_of("", [run.job.name, *(own.text for own in run.documents)]))
        ][:MOST_FOUND]

    def _find(self, job_id: str) -> _Run:
        if job_id not in self._runs:
            raise GistmillError("not_found", "There is no such job. Give the source again.")
        # Now the most recently used.
        return self._runs.setdefault(job_id, self._runs.pop(job_id))


def _work(run: _Run, options: JobOptions) -> None:
    from gistmill import local

    job = run.job

    def report(stage: Stage, fraction: float) -> None:
        job.stage, job.progress = stage, fraction

    try:
        with local.run(run.inputs, options, report, documents=run.documents) as outcome:
            run.documents, job.result = outcome.documents, outcome.result
    except Exception as cause:
        error = coded(cause)
        job.error = Notice(code=error.code, message=error.message)
        if error.code == "crashed":
            raise  # For its traceback, on standard error.
    finally:
        job.status, job.finished_at = "succeeded" if job.result else "failed", datetime.now(UTC)
        run.has_ended.set()
