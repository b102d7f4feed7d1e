"""The clock is set back by moving every deadline in the database forward."""

import time

import pytest
from sqlalchemy import update

from gistmill_shared.store.clock import correct_for_clock
from gistmill_shared.store.counters import totals
from gistmill_shared.store.tables import installation, jobs, webhooks
from gistmill_shared.store.webhooks import Attempt, claim_webhooks, record_attempts


def corrections(store):
    return sum(n for (name, _), n in totals(store.database).items() if name == "clock_corrections")


def set_back(store, seconds):
    later = {name: jobs.c[name] + seconds for name in ("run_at", "lease_until")}
    with store.database.write() as connection:
        connection.execute(update(jobs).values(later))
        connection.execute(update(webhooks).values(run_at=webhooks.c.run_at + seconds))


def test_a_clock_set_back_strands_nothing_and_is_counted(store):
    store.add_ended(webhook_url="https://example.com/")
    (running,) = store.add()
    lease_until = store.claim(store.settings.lease_seconds) and store.job(running).lease_until
    queued = [store.add()[0] for _ in range(3)]
    before = corrections(store)
    set_back(store, 3600)
    assert store.claim() is None
    correct_for_clock(store.database)
    assert corrections(store) == before + 5
    assert [store.claim().id for _ in queued] == queued
    assert len(claim_webhooks(store.database, [], 60)) == 1
    assert store.job(running).lease_until == pytest.approx(lease_until, abs=20)


def test_files_are_not_kept_for_a_backup_that_ended_before_the_clock_was_set_back(store):
    with store.database.write() as connection:
        connection.execute(update(installation).values(keep_files_until=time.time() + 3600))
    correct_for_clock(store.database)
    assert store.rows(installation)[0].keep_files_until < time.time() + 60


@pytest.mark.parametrize("seconds", [0, 3600])
def test_a_wait_on_purpose_is_kept(store, seconds):
    store.add_ended(webhook_url="https://example.com/")
    (webhook,) = claim_webhooks(store.database, [], 60)
    record_attempts(store.database, [Attempt(webhook, 503, "Busy.", 7200)])
    (job,) = store.add()
    store.claim().postpone(7200)
    due, before = store.job(job).run_at, corrections(store)
    set_back(store, seconds)
    correct_for_clock(store.database)
    for row in (store.job(job), *store.rows(webhooks)):
        assert row.run_at == pytest.approx(due, abs=20)
    assert corrections(store) == before + (2 if seconds else 0)
