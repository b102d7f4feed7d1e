from gistmill_worker.stages import Stages


def test_progress_covers_the_whole_job_and_never_falls():
    stages, seen = Stages(0.05), []
    for stage in ("fetching", "transcribing", "fetching", "transcribing", "summarizing"):
        for fraction in (0, 0.5, float("nan"), 1, 7):
            stages.report(stage, fraction, now=len(seen))
            seen.append(stages.progress)
    assert seen == sorted(seen)
    assert (seen[0], seen[6], seen[-1]) == (0.05, 0.505, 0.99)
    assert stages.finish(now=22) == {"fetching": 10, "transcribing": 10, "summarizing": 2}
