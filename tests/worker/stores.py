from sqlalchemy import select, update

from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.accounts import ensure_account
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import Database
from gistmill_shared.store.quotas import settle_charges
from gistmill_shared.store.submitting import NewJob, NewSource, submit
from gistmill_shared.store.tables import accounts, jobs
from tests import samples


class Store:
    def __init__(self, **settings):
        self.settings = Settings(**settings)
        self.database = Database(self.settings)
        self.blobs = Blobs(self.settings, self.database)

    def add(self, count=1, account="ana", blob=None, text=samples.ARTICLE, **options):
        ensure_account(self.database, account)
        source = NewSource("a", blob=blob) if blob else NewSource("a", text=text)
        new = [NewJob(JobOptions(**options), [source]) for _ in range(count)]
        return [job.id for job in submit(self.database, self.settings, account, new)]

    def claim(self, seconds=60, after=""):
        return leases.claim(self.database, "quick", seconds, after)

    def add_ended(self, seconds_ago=0, reel=None, **options):
        (job_id,) = self.add(**options)
        lease = self.claim()
        assert not reel or lease.save_reel(reel, 100)
        assert lease.succeed("{}")
        earlier = update(jobs).values(finished_at=jobs.c.finished_at - seconds_ago)
        with self.database.write() as connection:
            connection.execute(earlier.filter_by(id=job_id))
        return job_id

    def put(self):
        file = self.settings.data_dir / "upload"
        file.write_text(samples.ARTICLE)
        key = self.blobs.put(file)
        file.unlink()
        return key

    def rows(self, table=jobs):
        with self.database.read() as connection:
            return connection.execute(select(table)).all()

    def stored_bytes(self):
        settle_charges(self.database)
        return sum(account.stored_bytes for account in self.rows(accounts))

    def files(self):
        return {key for key, _ in self.blobs.listing()}
