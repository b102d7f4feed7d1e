from contextlib import closing, contextmanager

from sqlalchemy import select, update

from dev.processes import wait_until
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.accounts import ensure_account
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import Database
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.quotas import settle_charges
from gistmill_shared.store.submitting import NewJob, NewSource, submit
from gistmill_shared.store.tables import accounts, jobs
from gistmill_worker.worker import Worker
from tests import samples


@contextmanager
def working(store, **sizes):
    """A worker in this process, with no sweeper but `Store.wait_for`."""
    worker = Worker(store.settings, store.database, sizes)
    with closing(worker), work_queued.connected(worker.wake):
        yield worker


@contextmanager
def away(folder, leaves_mount_point):
    folder.rename(elsewhere := folder.with_name("elsewhere"))
    if leaves_mount_point:
        folder.mkdir()
    try:
        yield
    finally:
        elsewhere.rename(folder)


class Store:
    def __init__(self, **settings):
        self.settings = Settings(**settings)
        self.database = Database(self.settings)
        self.blobs = Blobs(self.settings, self.database)

    def add(self, count=1, account="ana", blob=None, text=samples.ARTICLE, urls=(), **options):
        ensure_account(self.database, account)
        source = NewSource("a", blob=blob) if blob else NewSource("a", text=text)
        new = [
            NewJob(JobOptions(**options), [NewSource(url, url=url) for url in urls] or [source])
            for _ in range(count)
        ]
        return [job.id for job in submit(self.database, self.settings, account, new)]

    def reuse(self, job_id, count=1, **options):
        new = [NewJob(JobOptions(**options), reuses=job_id) for _ in range(count)]
        return [job.id for job in submit(self.database, self.settings, "ana", new)]

    def claim(self, seconds=60, **wanted):
        return leases.claim(self.database, "quick", seconds, **wanted)

    def add_ended(self, seconds_ago=0, reel=None, **options):
        (job_id,) = self.add(**options)
        lease = self.claim()
        assert not reel or lease.save_reel(reel, 100)
        assert lease.succeed("{}")
        earlier = update(jobs).values(finished_at=jobs.c.finished_at - seconds_ago)
        with self.database.write() as connection:
            connection.execute(earlier.filter_by(id=job_id))
        return job_id

    def put(self, content=None):
        file = self.settings.data_dir / "upload"
        file.write_bytes(content or samples.ARTICLE.encode())
        key = self.blobs.put(file)
        file.unlink()
        return key

    def rows(self, table=jobs):
        with self.database.read() as connection:
            return connection.execute(select(table)).all()

    def job(self, job_id):
        return next(job for job in self.rows() if job.id == job_id)

    def wait_for(self, job_id):
        def has_ended():
            job = self.job(job_id)
            if job.delay:
                work_queued.send(job.queue)
            return job.finished_at and job

        return wait_until(has_ended, what=f"{job_id} to end")

    def stored_bytes(self):
        settle_charges(self.database)
        return sum(account.stored_bytes for account in self.rows(accounts))

    def files(self):
        return {key for key, _ in self.blobs.listing()}
