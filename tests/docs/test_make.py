import json
import os
import re
import shutil
import subprocess

import pytest

from dev.install import ROOT
from dev.processes import Process, free_port, wait_until
from tests.docs.examples import block_starting


@pytest.mark.parametrize("start", ["make run\n", "make run-cluster\n"])
def test_the_printed_curl_gives_a_summary(start, tmp_path):
    command = [*block_starting(start).split(), f"PORT={free_port()}"]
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
        wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in family))
    finally:
        service.kill()
        if database := re.search(r"the database in (.*)\.\n", service.log.read_text()):
            shutil.rmtree(database[1])
