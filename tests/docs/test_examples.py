import re

import pytest

from dev.install import ROOT, VENV
from dev.loopback import Reply
from gistmill_shared.templates import load_template
from tests import samples
from tests.docs.examples import MANUAL, blocks, only_block, run

pytestmark = pytest.mark.xdist_group("docs")


@pytest.mark.parametrize(
    ("language", "code"),
    [
        pytest.param(
            language, "\n".join(block.code for block in found), id=f"{page.name}-{language}"
        )
        for page in MANUAL
        for language in ("sh", "python")
        if (found := blocks(language, [page]))
    ],
)
def test_a_pages_examples_run_in_order(service, web, tmp_path, language, code):
    samples.write_example_files(tmp_path)
    (tmp_path / ".venv").symlink_to(VENV)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    web.serve("/article", Reply(samples.page()))
    web.serve("/hook", Reply())
    assert set(re.findall(r"\w+://[\w.:]+", code)) <= {
        "http://127.0.0.1:8000",
        "https://example.com",
    }
    code = code.replace("http://127.0.0.1:8000", service.url)
    code = code.replace("https://example.com", web.url)
    printed = run(language, code, tmp_path, service.environment | {"GISTMILL_SERVER": service.url})
    assert '"status":"failed"' not in printed
    assert "Left out" not in printed
    for written in re.findall(r"--(?:output|report) (\S+)", code):
        assert (tmp_path / written).stat().st_size


def test_the_readme_shows_what_its_commands_print():
    _, *sessions = only_block("console").split("$ gistmill")
    assert sessions
    for session in sessions:
        arguments, _, shown = session.replace("\\\n", "").partition("\n")
        printed = run("sh", f"gistmill{arguments} 2> /dev/null", ROOT)
        for passage in shown.split("…\n"):
            assert passage.strip() in printed


def test_the_template_loads(tmp_path):
    (tmp_path / "lease.toml").write_text(only_block("toml"))
    assert list(load_template("lease", tmp_path).questions) == ["rent", "notice"]
