"""Storing what a job makes and how it fares, through any outage of the database."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable
from gistmill_shared.settings import Settings
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.file_removal import remove_if_unused, remove_noted
from gistmill_shared.store.leases import Lease
from gistmill_worker import messages

log = logging.getLogger(__name__)

T = TypeVar("T")

# For failures that say they may pass, such as a web server's 503.
MAX_ATTEMPTS = 4
# For a full disk or a file store that is away. Each wait is twice the last: nine hours in all.
MAX_STORAGE_ATTEMPTS = 15


def retry_delay(error: GistmillError, attempts: int) -> float | None:
    """How long a job waits before it is tried again. None if it is not to be."""
    return error.retry_after if attempts < MAX_ATTEMPTS else None


class Keeper:
    def __init__(self, settings: Settings, database: Database, stop: threading.Event) -> None:
        self.settings = settings
        self.database = database
        self.blobs = Blobs(settings, database)
        self.stop = stop

    def persist(self, write: Callable[[], T]) -> T | None:
        """Write through a database outage, so that finished work is kept. None if it must stop."""
        has_failed = False
        while True:
            try:
                return write()
            except OUTAGE:
                log.warning("Cannot write to the database; trying again", exc_info=not has_failed)
                has_failed = True
                if self.stop.wait(0.5):
                    return None

    def store(self, file: Path, refer_to: Callable[[str, int], bool]) -> None:
        # Measured first, since deleting the job takes its scratch folder away at any moment.
        size = file.stat().st_size
        # A process's first file needs the database too, for its key and its volume.
        blob = self.persist(partial(self.blobs.put, file))
        if blob and not self.persist(partial(refer_to, blob, size)):
            # An earlier try may have been committed though its answer was lost.
            with suppress(*OUTAGE):
                remove_if_unused(self.database, self.blobs, [blob])

    def keep(self, lease: Lease, message: messages.Keep) -> None:
        match message:
            case messages.KeepCheckpoint(position, checkpoint):
                self.persist(partial(lease.save_checkpoint, position, checkpoint))
            case messages.KeepDerived(position, name, data):
                self.persist(partial(lease.save_derived, position, name, data))
            case messages.KeepDocument(position, document, title, read_with, is_recording, names):
                # A recording stays, to be played and cut. Of other downloads, the text is enough.
                source = lease.sources[position]
                drops = bool(source.url and source.blob) and not is_recording
                save = partial(lease.save_document, position, document, title, read_with)
                if self.persist(partial(save, speaker_names=names, drops_file=drops)) and drops:
                    remove_noted(self.database, self.blobs, [source.blob])

    def derived(self, lease: Lease, wanted: messages.WantDerived) -> bytes | None:
        """Whatever is derived can be made again, so an outage need not be waited out."""
        try:
            return lease.derived(wanted.position, wanted.name)
        except OUTAGE:
            return None

    def fail(self, lease: Lease, error: GistmillError) -> None:
        """End the job, or postpone it if the failure may pass."""
        if delay := retry_delay(error, lease.attempts):
            log.info("Job postponed", extra={"job": lease.id, "code": error.code})
            self.persist(partial(lease.postpone, delay))
        else:
            self.persist(partial(lease.fail, GistmillError(error.code, storable(error.message))))

    def wait_for_storage(self, lease: Lease) -> None:
        if lease.attempts < MAX_STORAGE_ATTEMPTS:
            message = "Job postponed: the disk is full or the file store away"
            log.warning(message, extra={"job": lease.id})
            self.persist(partial(lease.postpone, 2**lease.attempts))
        else:
            cause = "The disk stayed full, or the file store away. Retry once it is mended."
            self.fail(lease, GistmillError("unavailable", cause))

    def after_fault(self, lease: Lease, error: BaseException) -> None:
        """For what the worker's own handling of a job raised."""
        if isinstance(error, OSError):
            log.warning("The file store failed", exc_info=error, extra={"job": lease.id})
            self.wait_for_storage(lease)
        else:
            log.error("A worker failed", exc_info=error, extra={"job": lease.id})
            self.persist(partial(lease.crash, f"its worker raised {type(error).__name__}"))
