import pytest

from dev import chaos


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("mode", "faults"), [("embedded", 4), ("cluster", 6)])
def test_a_short_chaos_run_loses_nothing(mode, faults):
    report = chaos.run(mode, jobs=40 * faults, faults=faults, seed=1)
    assert (report.lost, report.stuck, report.twice_finished, report.undelivered) == (0, 0, 0, 0)
