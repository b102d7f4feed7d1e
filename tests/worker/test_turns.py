import os
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from dev.processes import wait_until
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.tables import jobs
from gistmill_worker import turns as turns_module
from gistmill_worker.turns import Turns
from tests import printing, samples
from tests.worker.stores import working


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(turns_module, "time", clock)
    return clock


def serve(store, turns, clock, seconds, count):
    """The accounts of the next jobs, each of which takes its account's `seconds`."""
    served = []
    for _ in range(count):
        lease = store.claim(account=turns.order(afresh=True)[0])
        with turns.taken(lease):
            clock.now += seconds[lease.account]
        served.append(lease.account)
    return served


def test_accounts_take_turns_by_time_however_many_jobs_they_have(store, clock):
    store.add(5000, "ana")
    store.add(20, "ben")
    served = serve(store, Turns(store.database, "quick"), clock, {"ana": 3, "ben": 0.01}, 22)
    assert served == ["ana", *["ben"] * 20, "ana"]


def test_an_account_that_comes_late_is_not_owed_the_time_before(store, clock):
    turns, seconds = Turns(store.database, "quick"), {"ana": 1, "ben": 1}
    store.add(40, "ana")
    serve(store, turns, clock, seconds, 30)
    store.add(10, "ben")
    served = serve(store, turns, clock, seconds, 10)
    assert (served[0], served.count("ana")) == ("ben", 5)


def test_a_long_job_gives_way_to_those_that_have_not_begun(store, clock):
    turns = Turns(store.database, "quick")
    first, second = store.add()[0], store.add()[0]

    def gives_way(seconds, progress):
        lease = store.claim()
        with turns.taken(lease):
            clock.now += seconds
            lease.save_checkpoint(0, "some")
            answer = turns.must_give_way(lease, progress)
        lease.give_way() if answer else lease.hand_back("quick")
        return lease.id, answer

    assert gives_way(5, 0.01) == (first, False), "It has only just begun"
    assert gives_way(11, 0.9) == (first, False), "It has nearly ended"
    assert gives_way(11, 0.01) == (first, True)
    assert gives_way(11, 0.2) == (second, False), "It is short, and may finish"
    assert gives_way(11, 0.01) == (second, True), "It is long, and the other came first"
    assert gives_way(1000, 0.5) == (first, False)
    store.add(50)
    assert gives_way(11, 0.1) == (first, False), "A batch is run in its order"
    store.add(account="ben")
    assert gives_way(11, 0.9) == (first, True)


def test_short_jobs_pass_while_another_accounts_long_one_holds_the_only_slot(own_store):
    store = own_store()
    os.mkfifo(pipe := store.settings.data_dir / "files/pipe")
    (held,) = store.add(blob=pipe.name)
    with working(store, quick=1):
        work_queued.send("quick")
        wait_until(lambda: store.job(held).status == "running")
        (behind,) = store.add()
        for _ in range(3):
            store.wait_for(*store.add(account="ben"))
        assert store.job(held).queue == "slow" or store.job(behind).status == "queued"


def test_a_long_scan_lets_a_page_through_and_carries_on(own_store, monkeypatch):
    monkeypatch.setattr(turns_module, "SLICE_SECONDS", 0)
    store = own_store(threads=1)
    pages = [printing.photographed(printing.wrapped(text)) for text in samples.SENTENCES[:4]]
    scan = printing.saved(pages[0], "TIFF", save_all=True, append_images=pages[1:3])
    (long,) = store.add(blob=store.put(scan), percent=100)
    (short,) = store.add(blob=store.put(printing.saved(pages[3])))
    with store.database.write() as connection:
        connection.execute(update(jobs).values(queue="slow"))
    with working(store, slow=1):
        work_queued.send("slow")
        long, short = store.wait_for(long), store.wait_for(short)
    assert long.started_at < short.started_at < short.finished_at < long.finished_at
    assert (long.attempts, " ".join(samples.SENTENCES[:3]) in long.result) == (1, True)
