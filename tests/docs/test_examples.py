import os
import subprocess
import sys
from pathlib import Path

import pytest

from dev.loopback import Reply
from dev.stack import Stack
from tests import samples
from tests.docs.examples import PAGES, blocks

# test_make.py and test_backup.py run these.
RUN_ELSEWHERE = ("make run", "# Back up", "# Restore")


def script(page, language):
    found = [code for kind, code in blocks(page) if kind == language]
    return "\n".join(code for code in found if not code.startswith(RUN_ELSEWHERE))


@pytest.fixture(scope="module")
def service():
    with Stack("embedded", rewriting_model="t5-small") as stack:
        yield stack


@pytest.mark.xdist_group("docs")
@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, id=f"{page.name}-{language}")
        for page in PAGES
        for language in ("sh", "python")
        if script(page, language)
    ],
)
def test_a_pages_examples_run_in_order(service, web, tmp_path, page, language):
    samples.write_example_files(tmp_path)
    web.serve("/article", Reply(samples.page()))
    web.serve("/hook", Reply())
    code = script(page, language).replace("http://127.0.0.1:8000", service.url)
    code = code.replace("https://example.com", web.url)
    environment = service.environment | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GISTMILL_SERVER": service.url,
    }
    # curl fails on a refusal too, so that an example cannot pass by printing one.
    shell = 'curl() { command curl --fail-with-body "$@"; }\n' + code
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", shell]
        if language == "sh"
        else [sys.executable, "-c", code],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-2000:] + run.stderr[-2000:]
    assert '"status":"failed"' not in run.stdout
