import errno
import json
import socket
import threading
import time
import tracemalloc
from collections import Counter
from contextlib import ExitStack
from email.utils import formatdate
from functools import partial
from http.client import parse_headers

import pytest
import standardwebhooks
from sqlalchemy import update

from dev.loopback import Reply
from dev.processes import wait_until
from gistmill_shared.store import webhooks
from gistmill_shared.store.tables import accounts, deliveries
from gistmill_shared.store.tables import webhooks as owed
from gistmill_shared.store.webhooks import SHARES, Attempt, claim_webhooks
from gistmill_worker.webhook_sender import retry_delay
from tests.worker.stores import working


def test_retries_are_spread_at_random_over_about_three_days():
    delays = [retry_delay(tries, 500, None) for tries in range(12)]
    assert delays.pop() is None
    assert 2.5 < sum(delays) / 86_400 < 3.8
    assert retry_delay(5, None, None) != retry_delay(5, None, None)


@pytest.mark.parametrize(
    ("header", "least", "most"),
    [("120", 120, 120), ("9" * 400, 86_400, 86_400)]
    + [(useless, 1, 3) for useless in ("0", "-5", "nan", "soon", "", formatdate(0))],
)
def test_retry_after_lengthens_the_wait_up_to_a_day(header, least, most):
    assert least <= retry_delay(0, 429, header) <= most


@pytest.mark.parametrize("usegmt", [True, False])
def test_retry_after_may_be_a_date(usegmt):
    assert 500 < retry_delay(0, 503, formatdate(time.time() + 600, usegmt=usegmt)) <= 600


def test_no_endpoint_host_or_account_takes_more_than_its_share(store, monkeypatch):
    for name, share in {"endpoint": 2, "host": 3, "account": 4}.items():
        monkeypatch.setitem(SHARES, name, share)
    monkeypatch.setattr(webhooks, "MAX_IN_FLIGHT", 6)
    urls = [f"https://a.example/hook?{number}" for number in range(7)]
    urls += [f"https://a.example/{number}" for number in range(7)]
    urls += [f"https://{number}.example/" for number in "bcdefgh"]
    for url in urls:
        store.add_ended(webhook_url=url)
    last = store.add_ended(account="ben", webhook_url="https://z.example/")
    claimed = claim_webhooks(store.database, [], 60)
    used = Counter(share for webhook in claimed for share in webhook.shares)
    assert used["endpoint", "a.example/hook"] == 2
    assert used["host", "a.example"] == 3
    assert used["account", "ana"] == 4
    assert last in [webhook.job.id for webhook in claimed]
    assert claim_webhooks(store.database, claimed, 60) == []


def test_an_attempt_under_way_does_not_cancel_a_request_to_send_again(store):
    job = store.add_ended(webhook_url="https://example.com/")
    (webhook,) = claim_webhooks(store.database, [], 60)
    webhooks.send_again(store.database, "ana", job)
    webhooks.record_attempts(store.database, [Attempt(webhook, 200, None, None)])
    (webhook,) = claim_webhooks(store.database, [], 60)
    webhooks.record_attempts(store.database, [Attempt(webhook, 200, None, None)])
    assert len(store.rows(deliveries)) == 2
    assert [row.run_at for row in store.rows(owed)] == [None]


def test_the_old_secret_stops_signing_after_a_day(store):
    store.add_ended(webhook_url="https://example.com/")
    new = webhooks.rotate_secret(store.database, "ana")
    assert len(claim_webhooks(store.database, [], -1)[0].secrets) == 2
    with store.database.write() as connection:
        connection.execute(update(accounts).values(webhook_secret_rotated_at=time.time() - 86_500))
    assert claim_webhooks(store.database, [], 60)[0].secrets == [new]


def test_names_that_hang_delay_no_other_webhook(own_store, web, monkeypatch):
    store, release, hanging = own_store(allow_networks="127.0.0.1/32"), threading.Event(), []
    numeric = partial(socket.getaddrinfo, flags=socket.AI_NUMERICHOST)

    def look_up(host, *arguments, **options):
        if str(host).endswith(".hangs.test"):
            hanging.append(host)
            release.wait(120)
        return numeric(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    with working(store, webhooks=1):
        for number in range(80):
            store.add_ended(webhook_url=f"http://{number}.hangs.test/")
        wait_until(lambda: len(set(hanging)) == 80)
        store.add_ended(account="ben", webhook_url=web.serve("/hook", Reply()))
        wait_until(lambda: web.received)
        release.set()


def test_a_full_disk_costs_a_large_webhook_no_attempt(own_store, web, monkeypatch, caplog):
    def on_a_full_disk(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("gistmill_worker.webhook_sender.TemporaryFile", on_a_full_disk)
    store = own_store(allow_networks="127.0.0.1/32")
    store.add(webhook_url=web.serve("/hook", Reply()))
    store.claim().succeed(json.dumps({"summary": "a" * 2_000_000}))
    with working(store, webhooks=1) as worker:
        worker.wake("webhooks")
        wait_until(lambda: "waits for room" in caplog.text)
    assert ([row.tries for row in store.rows(owed)], store.rows(deliveries)) == ([0], [])


def test_large_webhooks_that_hang_are_not_kept_in_memory(own_store):
    store, count = own_store(allow_networks="127.0.0.1/32", webhook_timeout_seconds=120), 16
    result = json.dumps({"summary": "Ω" + "a" * 2_000_000}, ensure_ascii=False)
    with socket.create_server(("127.0.0.1", 0)) as receiver, ExitStack() as stack:
        receiver.settimeout(90)
        for _ in range(count):
            store.add(webhook_url=f"http://127.0.0.1:{receiver.getsockname()[1]}/")
            store.claim().succeed(result)
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        stack.enter_context(working(store, webhooks=1)).wake("webhooks")
        connections = [stack.enter_context(receiver.accept()[0]) for _ in range(count)]
        assert tracemalloc.get_traced_memory()[0] < count * len(result) / 3
        with connections[0].makefile("rb") as request:
            request.readline()
            headers = parse_headers(request)
            body = request.read(int(headers["content-length"]))
    secret = store.rows(accounts)[0].webhook_secret
    sent = standardwebhooks.Webhook(secret).verify(body, dict(headers))
    assert sent["data"]["result"] == json.loads(result)
