from concurrent.futures import ThreadPoolExecutor

from gistmill_shared.errors import GistmillError
from gistmill_shared.store import leases
from gistmill_shared.store.deleting import delete_jobs
from gistmill_shared.store.tables import accounts, sources, webhooks


def test_an_accounts_jobs_run_oldest_first_and_a_postponed_one_waits(store):
    first, second, third = (store.add()[0] for _ in range(3))
    lease = store.claim()
    assert (lease.job.id, lease.more_are_due) == (first, True)
    lease.postpone(60)
    assert store.claim().job.id == second
    lease = store.claim()
    assert (lease.job.id, lease.more_are_due) == (third, False)
    assert store.claim() is None


def test_racing_workers_never_claim_the_same_job(store):
    ids = store.add(40) + store.add(40, "ben")
    with ThreadPoolExecutor(8) as workers:
        claimed = list(workers.map(lambda _: store.claim(), ids))
    assert sorted(lease.job.id for lease in claimed) == ids


def test_a_worker_that_lost_its_lease_writes_nothing(store):
    store.add(webhook_url="https://example.com/hook")
    stale = store.claim(seconds=-1)
    leases.reap(store.database)
    current = store.claim()
    before = [store.rows(), store.rows(sources), store.rows(accounts)]
    assert not stale.renew(leases.Standing("reading", 0.5))
    assert not stale.save_checkpoint(0, "half")
    assert not stale.save_document(0, "{}", "A title", {})
    assert not stale.save_derived(0, "vectors", b"1")
    assert not stale.save_download(0, "{}", "key", 100)
    assert not stale.save_reel("key", 100)
    assert not stale.succeed("{}")
    assert not stale.fail(GistmillError("no_text", "Empty."))
    assert not stale.hand_back("slow")
    assert not stale.crash("it died")
    assert [store.rows(), store.rows(sources), store.rows(accounts)] == before
    assert not store.rows(webhooks)
    assert current.succeed("{}")
    assert not current.succeed("{}")
    assert len(store.rows(webhooks)) == 1


def test_a_job_takes_its_name_from_its_documents_title(store):
    store.add(blob="key")
    lease = store.claim()
    for title in ("The  dam\nopens", " ", None):
        assert lease.save_document(0, "{}", title, {})
        assert store.rows()[0].name == "The dam opens"


def test_no_file_holds_a_password_once_its_job_has_ended(store):
    store.add(password="open-sesame")
    assert store.claim().succeed("{}")
    assert store.rows()[0].password is None
    for file in store.settings.data_dir.glob("gistmill.db*"):
        assert b"open-sesame" not in file.read_bytes()


def test_a_job_whose_worker_dies_three_times_fails_and_is_reported(store):
    store.add(webhook_url="https://example.com/hook")
    for _ in range(3):
        assert store.claim().hand_back("quick")
        assert store.claim(seconds=-1)
        leases.reap(store.database)
    (job,) = store.rows()
    assert (job.status, job.error_code, job.attempts) == ("failed", "crashed", 3)
    assert len(store.rows(webhooks)) == 1


def test_a_reel_is_charged_once_and_refunded_with_its_job(store):
    stored = store.stored_bytes
    before, ids = stored(), store.add()
    lease = store.claim()
    assert lease.save_reel("reel.mp4", 500)
    lease.save_reel("reel.mp4", 500)
    assert stored() == before + 500
    delete_jobs(store.database, store.blobs, "ana", ids)
    assert stored() == before
