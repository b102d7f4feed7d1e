import json
import os
import re
import shutil
import subprocess

import pytest

from dev.install import ROOT, VENV
from dev.processes import Process, free_port, is_gone, wait_until
from tests.docs.examples import blocks, only_block, run


@pytest.mark.parametrize("start", [block.code.strip() for block in blocks("sh make")])
def test_the_printed_curl_gives_a_summary(start, tmp_path):
    command = [*start.split(), f"PORT={free_port()}"]
    environment = os.environ | {"GISTMILL_DATA_DIR": str(tmp_path / "my data")}
    service = Process(command, tmp_path / "log", cwd=ROOT, env=environment)
    service.start()
    try:
        service.wait_for(lambda: re.search("curl .*\n", service.log.read_text()))
        curl = re.search("curl .*", service.log.read_text())[0]
        job = json.loads(subprocess.check_output(["sh", "-c", curl]))
        assert "dam" in job["result"]["summary"]
        assert "#key=" not in service.log.read_text()
        family = service.family()
        service.stop()
        wait_until(lambda: all(map(is_gone, family)))
    finally:
        service.kill()
        if database := re.search(r"the database in (.*)\.\n", service.log.read_text()):
            shutil.rmtree(database[1])


def test_pip_installs_the_package_with_its_extra(tmp_path):
    # Apart from this environment, which has its dependencies.
    pip = f'pip() {{ command pip "$@" --no-deps --no-compile --target "{tmp_path}"; }}\n'
    printed = run("sh", pip + only_block("sh install"), ROOT)
    assert "does not provide the extra" not in printed
    assert (tmp_path / "bin/gistmill").is_file()


def test_make_constraints_pins_a_dependency_that_has_no_pin(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv").symlink_to(VENV)
    pins = tmp_path / "constraints.txt"
    pins.write_text(re.sub(r"(?m)^tqdm==.*\n", "", (ROOT / pins.name).read_text()))
    run("sh", "make constraints", tmp_path)
    assert "\ntqdm==" in pins.read_text()
