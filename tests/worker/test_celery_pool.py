from queue import SimpleQueue
from types import SimpleNamespace

from gistmill_worker.celery_pool import PromptPool


def test_the_event_loop_is_woken_once_celery_has_counted_a_task_as_done():
    happened = SimpleQueue()
    pool = PromptPool(1)
    pool.register_with_event_loop(SimpleNamespace(call_soon=lambda _: happened.put("woken")))
    pool.on_apply(lambda: "done", (), {}, callback=happened.put)
    assert [happened.get(timeout=60) for _ in range(2)] == ["done", "woken"]
    pool.on_stop()
