"""Jobs that wait on a network, with a worker in this process and one engine."""

import json
import threading

import pytest
from sqlalchemy.exc import OperationalError

from dev.loopback import Reply
from dev.processes import wait_until
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.tables import documents
from gistmill_worker import waits
from tests import printing, samples
from tests.worker.stores import away, working


@pytest.fixture
def store(own_store):
    store = own_store(allow_networks="127.0.0.1/32", max_text_characters=100_000)
    with working(store, quick=1, slow=1):
        yield store


@pytest.fixture
def held(web):
    """A page that answers once it is released."""
    release = threading.Event()
    yield (
        web.serve("/held", lambda _: Reply(samples.page()) if release.wait(120) else None),
        release,
    )
    release.set()


def once(reply):
    replies = iter([reply])
    return lambda _: next(replies, Reply(status=410))


def test_links_that_hang_hold_no_engine_and_flood_no_site(store, web, held):
    url, release = held
    links = store.add(12, urls=[url])
    assert store.wait_for(*store.add()).status == "succeeded"
    wait_until(lambda: {store.job(job).stage for job in links} == {"fetching"})
    assert len(web.received) == 8
    release.set()
    assert {(job.status, job.attempts) for job in map(store.wait_for, links)} == {("succeeded", 1)}
    assert len(web.received) == 12
    assert not store.files()
    kept = [row.size for row in store.rows(documents)] + [job.made_bytes for job in store.rows()]
    assert store.stored_bytes() == sum(kept)


def test_an_account_with_many_links_waiting_starts_no_more(store, held, monkeypatch):
    monkeypatch.setattr(waits, "MOST_FOR_AN_ACCOUNT", 2)
    url, release = held
    links = store.add(5, urls=[url])
    wait_until(lambda: sum(job.stage == "fetching" for job in store.rows()) == 2)
    store.wait_for(*store.add(account="ben"))
    assert sum(job.status == "queued" for job in store.rows()) == 3
    release.set()
    assert {store.wait_for(job).status for job in links} == {"succeeded"}


def test_a_link_is_fetched_once_though_its_job_moves_and_is_postponed(store, web):
    picture = printing.saved(printing.photographed(printing.wrapped()))
    web.serve("/picture", once(Reply(picture)))
    short = web.serve("/", once(Reply(b"<meta http-equiv=refresh content='0;url=/picture'>")))
    answers = iter([Reply(status=503, headers={"Retry-After": "1"}), Reply(samples.page())])
    job = store.wait_for(*store.add(urls=[short, web.serve("/busy", lambda _: next(answers))]))
    assert (job.status, job.queue, job.replies) == ("succeeded", "slow", None)
    assert sorted(seen.path for seen in web.received) == ["/", "/busy", "/busy", "/picture"]


def test_a_download_is_kept_while_the_storage_volume_is_away(store, web, monkeypatch):
    put, tries = Blobs.put, []
    monkeypatch.setattr(Blobs, "put", lambda *given: tries.append(given) or put(*given))
    with away(store.settings.data_dir / "files", leaves_mount_point=False):
        (job_id,) = store.add(urls=[web.serve("/", once(Reply(samples.page())))])
        wait_until(lambda: len(tries) > 1 or store.job(job_id).finished_at)
    assert store.wait_for(job_id).status == "succeeded"


def test_a_workers_first_download_is_kept_while_the_database_is_away(store, web, monkeypatch):
    put, outages = Blobs.put, [OperationalError("SELECT mark", {}, OSError())]

    def put_after_an_outage(blobs, file):
        if outages:
            raise outages.pop()
        return put(blobs, file)

    monkeypatch.setattr(Blobs, "put", put_after_an_outage)
    job = store.wait_for(*store.add(urls=[web.serve("/", once(Reply(samples.page())))]))
    assert (job.status, job.attempts) == ("succeeded", 1)


def test_one_accounts_slow_stores_hold_up_no_other(store, web, monkeypatch):
    put, release, stuck = Blobs.put, threading.Event(), []

    def slow_for_large_files(blobs, file):
        if b"A large file" in file.read_bytes():
            stuck.append(file)
            release.wait(120)
        return put(blobs, file)

    monkeypatch.setattr(Blobs, "put", slow_for_large_files)
    try:
        store.add(33, urls=[web.serve("/large", Reply(b"A large file."))])
        wait_until(lambda: len(stuck) == 33)
        small = store.add(account="ben", urls=[web.serve("/", Reply(samples.page()))])
        assert store.wait_for(*small).status == "succeeded"
    finally:
        release.set()


def test_the_declared_character_set_reaches_the_engine(store, web):
    page = Reply(
        "<p>Да.</p>".encode("koi8-r"), headers={"Content-Type": "text/html;charset=koi8-r"}
    )
    job = store.wait_for(*store.add(urls=[web.serve("/", page)]))
    assert json.loads(job.result)["summary"] == "Да."


def test_one_failed_link_ends_the_job_without_waiting_for_the_others(store, web, held):
    job = store.wait_for(*store.add(urls=[held[0], f"{web.url}/gone"]))
    assert (job.error_code, "404" in job.error_message) == ("fetch_failed", True)


def test_a_page_with_no_end_is_refused_at_its_own_limit(store, web):
    def endless(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while True:
            handler.wfile.write(samples.page() * 20)

    job = store.wait_for(*store.add(urls=[web.serve("/", endless)]))
    assert (job.error_code, "MAX_TEXT_CHARACTERS" in job.error_message) == ("too_large", True)
    assert not list(store.settings.scratch_dir.iterdir())


def test_links_that_were_accepted_stop_at_the_quota(own_store, web, held):
    store = own_store(allow_networks="127.0.0.1/32", max_stored_bytes=1000)
    url, release = held
    with working(store, quick=1):
        [later] = store.add(urls=[url])
        [first] = store.add(urls=[web.serve("/now", Reply(samples.page()))])
        assert store.wait_for(first).status == "succeeded"
        release.set()
        assert "MAX_STORED_BYTES" in store.wait_for(later).error_message
    assert not store.files()
