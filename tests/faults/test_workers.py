import pytest

from dev.stack import MODES, Stack
from tests import samples
from tests.calls import ended, held_job, result_of, submit


@pytest.mark.parametrize("mode", MODES)
def test_a_job_survives_its_worker_being_killed(mode, web):
    with Stack(mode, lease_seconds=3, quick_workers=1) as stack:
        job, release = held_job(stack, web)
        worker = stack.processes["api" if mode == "embedded" else "quick-worker"]
        worker.kill()
        release.set()
        worker.start()
        worker.wait_for(stack.is_ready)
        result_of(stack, job)
        assert ended(stack, job)["attempts"] == 2


def test_queued_jobs_survive_redis_restarting_empty(web):
    with Stack("cluster", quick_workers=1) as stack:
        held, release = held_job(stack, web)
        jobs = [submit(stack, text=samples.ARTICLE) for _ in range(10)]
        stack.processes["redis"].kill()
        jobs += [submit(stack, text=samples.ARTICLE) for _ in range(4)]
        stack.processes["redis"].start()
        release.set()
        for job in (held, *jobs):
            result_of(stack, job)
