import pytest

from dev.chaos.running import run


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("mode", "faults"), [("embedded", 4), ("cluster", 6)])
def test_a_short_chaos_run_loses_nothing(mode, faults):
    report = run(mode, jobs=40 * faults, faults=faults, seed=1)
    assert report.passed, report
