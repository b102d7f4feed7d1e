"""Making an engine's task of a job's rows."""

import json
from pathlib import Path
from typing import Any

from sqlalchemy import Row

from gistmill_engine.context import Source
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.leases import Lease
from gistmill_worker.messages import Task
from gistmill_worker.replies import Origin


def rows_needing_files(lease: Lease) -> list[Row[*tuple[Any, ...]]]:
    """Once a source has been read, only a reel needs its file."""
    stored = [row for row in lease.sources if row.blob]
    if stored and "reel" in json.loads(lease.job.options).get("include", ()):
        return stored
    return [row for row in stored if row.content is None or row.is_outdated]


def task_of(lease: Lease, files: dict[int, Path], scratch: Path) -> Task:
    return Task(
        sources=[_source(row, files.get(row.position)) for row in lease.sources],
        documents=[row.content for row in lease.sources],
        outdated=[row.position for row in lease.sources if row.is_outdated],
        options=lease.job.options,
        password=lease.job.password,
        replies=lease.job.replies,
        scratch=scratch,
        is_slow=lease.queue == "slow",
    )


def local_files(lease: Lease, blobs: Blobs, scratch: Path) -> dict[int, Path]:
    return {row.position: blobs.local_file(row.blob, scratch) for row in rows_needing_files(lease)}


def _source(row: Row[*tuple[Any, ...]], file: Path | None) -> Source:
    origin = Origin.model_validate_json(row.link) if file and row.link else None
    return Source(
        name=row.name,
        text=row.text,
        title=row.title,
        url=row.url,
        file=file,
        charset=origin.charset if origin else None,
        link=origin.link if origin else None,
        position=row.position,
        checkpoint=row.checkpoint,
        speaker_names=row.speaker_names and json.loads(row.speaker_names),
    )
