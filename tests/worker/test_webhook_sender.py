import time
from collections import Counter
from email.utils import formatdate

import pytest
from sqlalchemy import update

from gistmill_shared.store import webhooks
from gistmill_shared.store.tables import accounts, deliveries
from gistmill_shared.store.tables import webhooks as owed
from gistmill_shared.store.webhooks import SHARES, Attempt, claim_webhooks
from gistmill_worker.webhook_sender import retry_delay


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
