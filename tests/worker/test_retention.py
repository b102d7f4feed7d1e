import os

from sqlalchemy import update

from gistmill_shared.store import retention, scratch
from gistmill_shared.store.retention import DAY
from gistmill_shared.store.tables import webhooks


def left_after(store, **settings):
    retention.remove_expired(
        store.settings.model_copy(update=settings), store.database, store.blobs
    )
    return {job.id for job in store.rows()}


def test_by_default_only_transient_jobs_go_an_hour_after_they_end(store):
    kept = {
        store.add_ended(999 * DAY, blob=store.put()),
        store.add_ended(3000, transient=True),
    }
    store.add_ended(3700, transient=True, blob=store.put())
    assert left_after(store) == kept
    assert len(store.files()) == 1


def test_old_jobs_go_with_their_files_but_for_those_a_newer_job_shares(store):
    shared = store.put()
    store.add_ended(8 * DAY, blob=store.put(), reel=store.put())
    store.add_ended(8 * DAY, blob=shared)
    kept = {store.add_ended(6 * DAY, blob=shared), *store.add()}
    assert left_after(store, retention_days=7) == kept
    assert store.files() == {shared}


def test_a_job_stays_until_its_webhook_is_settled(store):
    job = store.add_ended(8 * DAY, webhook_url="https://example.com/hook")
    assert left_after(store, retention_days=7) == {job}
    with store.database.write() as connection:
        connection.execute(update(webhooks).values(run_at=None))
    assert left_after(store, retention_days=7) == set()


def test_uploads_alone_can_go_but_never_before_their_job_has_ended(store):
    reel, recent, waiting = store.put(), store.put(), store.put()
    ids = {store.add_ended(2 * DAY, blob=store.put(), reel=reel), store.add_ended(blob=recent)}
    ids.update(store.add(blob=waiting))
    assert left_after(store, upload_retention_days=1) == ids
    assert store.files() == {reel, recent, waiting}


def test_scratch_folders_in_use_are_left_alone_however_old(store):
    store.add()
    job = store.claim().job
    with scratch.upload_folder(store.settings) as upload:
        running = scratch.job_folder(store.settings, job.id, job.claim)
        earlier_run = scratch.job_folder(store.settings, job.id, job.claim + 1)
        for folder in (upload, running, earlier_run, upload.with_name("upload.left")):
            folder.mkdir(exist_ok=True)
            os.utime(folder, (0, 0))
        scratch.remove_abandoned(store.settings, store.database)
        assert set(store.settings.scratch_dir.iterdir()) == {upload, running}
