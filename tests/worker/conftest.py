from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import delete, update

from dev.servers import Postgres
from gistmill_migrations import migrate
from gistmill_shared.store.tables import documents, installation, jobs, pending_deletes
from tests.worker.stores import Store


@pytest.fixture(
    scope="session",
    params=[
        pytest.param(name, marks=pytest.mark.xdist_group("store"))
        for name in ("sqlite", "postgres")
    ],
)
def opened_store(request):
    with TemporaryDirectory(prefix="gistmill-store-") as name:
        folder, urls = Path(name), {}
        folder.chmod(0o711)
        postgres = Postgres(folder / "postgres") if request.param == "postgres" else None
        if postgres:
            postgres.start()
            urls = {"database_url": postgres.database("gistmill"), "broker_url": "redis://unused"}
        store = Store(data_dir=folder / "data", **urls)
        migrate(store.database)
        yield store
        store.database.close()
        if postgres:
            postgres.stop()


@pytest.fixture
def own_store(tmp_path):
    """Opens a new SQLite store with other settings."""
    opened = []

    def open_store(**settings):
        opened.append(store := Store(data_dir=tmp_path / "data", **settings))
        migrate(store.database)
        return store

    yield open_store
    for store in opened:
        store.database.close()


@pytest.fixture
def store(opened_store):
    """A real database with no jobs, and no workers but the test."""
    with opened_store.database.write() as connection:
        connection.execute(delete(jobs))
        connection.execute(delete(documents))
        connection.execute(delete(pending_deletes))
        connection.execute(update(installation).values(keep_files_until=0))
    for key in opened_store.files():
        opened_store.blobs.delete(key)
    return opened_store
