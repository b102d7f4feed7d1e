"""Prometheus metrics. They come from the database, so every API process gives the same ones."""

from collections.abc import Iterator
from itertools import accumulate

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.service import Service
from gistmill_shared.store.counters import COUNTERS, STAGE_BUCKETS, totals
from gistmill_shared.store.database import Database
from gistmill_shared.store.queues import backlogs

router = APIRouter(tags=["Health"])


class _Collector:
    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[Metric]:
        yield from self._queues()
        counted = totals(self._database)
        for name, (label, meaning) in COUNTERS.items():
            counter = CounterMetricFamily(f"gistmill_{name}", meaning, labels=[label])
            for (found, value), total in counted.items():
                if found == name:
                    counter.add_metric([value], total)
            yield counter
        stages = HistogramMetricFamily(
            "gistmill_stage_seconds", "Time in each stage.", labels=["stage"]
        )
        bounds = [floatToGoString(bound) for bound in STAGE_BUCKETS]  # type: ignore[no-untyped-call]
        for (name, stage), seconds in counted.items():
            if name == "stage_seconds":
                counts = (counted.get((f"stage_bucket_{i}", stage), 0) for i in range(len(bounds)))
                stages.add_metric(
                    [stage], list(zip(bounds, accumulate(counts), strict=True)), seconds
                )
        yield stages

    def _queues(self) -> Iterator[Metric]:
        gauges = [
            GaugeMetricFamily(f"gistmill_{name}", meaning, labels=["queue"])
            for name, meaning in (
                ("queue_depth", "Jobs or webhooks waiting."),
                ("queue_oldest_seconds", "How long the oldest has been due."),
                ("jobs_running", "Jobs being worked on."),
            )
        ]
        for queue, backlog in backlogs(self._database).items():
            for gauge, value in zip(gauges, backlog, strict=True):
                gauge.add_metric([queue], value)
        yield from gauges


@router.get("/metrics", response_class=PlainTextResponse, responses=documented(401, 429, 503))
def metrics(_: Account, service: Service) -> PlainTextResponse:
    """Totals for the whole service. They name no account and no job."""
    body = generate_latest(_Collector(service.database))
    return PlainTextResponse(body, media_type=CONTENT_TYPE_PLAIN_0_0_4)
