"""How Celery reaches Redis, and shares it safely with other applications."""

import os
import ssl
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from celery import Celery
from kombu import Queue as CeleryQueue

from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings

# Before every key and channel.
PREFIX = "gistmill:"
# Holds a slow job whose turn has come. Workers read their queues in the order of the alphabet.
NEXT = "next"
QUEUES = (NEXT, "quick", "slow", "webhooks")
_TIMEOUTS = {"socket_timeout": 3, "socket_connect_timeout": 3}


def celery_app(settings: Settings) -> Celery:
    if not settings.broker_url:
        raise GistmillError(
            "invalid_request",
            "A worker needs GISTMILL_DATABASE_URL and GISTMILL_BROKER_URL. On one machine, "
            "`gistmill serve` runs its own workers.",
        )
    # They are some other application's, and Celery would put them before what it is told here.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    url, options = _address(settings.broker_url)
    # Left to itself, Celery checks no certificate.
    verified = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    app = Celery("gistmill", broker=url, fixups=[])
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={
            "global_keyprefix": PREFIX,
            "priority_steps": [0],
            "queue_order_strategy": "sorted",
            **_TIMEOUTS,
            **options,
        },
        broker_use_ssl=verified if url.startswith("rediss:") else False,
        task_default_queue="quick",
        task_ignore_result=True,
        task_publish_retry=False,
        task_queues=[CeleryQueue(name, routing_key=name) for name in QUEUES],
        # A task stays in Redis, where it can be counted, until a slot is free for it.
        worker_disable_prefetch=True,
        # A task may outlast a lost connection by hours, and must not count against the others.
        worker_enable_prefetch_count_reduction=False,
        worker_hijack_root_logger=False,
        # A slot only waits for its engine, so a process for each would be memory wasted.
        worker_pool="gistmill_worker.celery_pool:PromptPool",
        worker_prefetch_multiplier=1,
        worker_redirect_stdouts=False,
    )
    return app


def _address(url: str) -> tuple[str, dict[str, Any]]:
    """Celery's form of the URL, and the options that it cannot take from one."""
    scheme = url.partition("://")[0]
    if scheme in ("redis", "rediss"):
        return url, {}
    if scheme != "sentinel":
        message = "GISTMILL_BROKER_URL begins with redis://, rediss:// or sentinel://."
        raise GistmillError("invalid_request", message)
    # The login, database and query may be given with any one of the sentinels.
    parts = [urlsplit(own if "://" in own else f"//{own}") for own in url.split(";") if own]
    login = max((part.netloc.rpartition("@")[0] for part in parts), key=len)
    database = max((part.path for part in parts), key=len)
    query = {name: value for part in parts for name, value in parse_qsl(part.query)}
    hosts = (part.netloc.rpartition("@")[2] for part in parts)
    return ";".join(f"sentinel://{login}{login and '@'}{host}{database}" for host in hosts), {
        "master_name": query.get("master_name", "mymaster"),
        "sentinel_kwargs": {"password": query.get("sentinel_password"), "retry": None, **_TIMEOUTS},
    }


def answers(app: Celery) -> bool:
    """Whether Redis does, within a second or so."""
    hasty = {"socket_timeout": 1, "socket_connect_timeout": 1}
    options = app.conf.broker_transport_options | hasty
    with app.connection_for_write(transport_options=options) as connection:
        try:
            connection.ensure_connection(max_retries=0)
        except Exception:
            return False
    return True
