import subprocess
import tomllib
import zipfile
from importlib.metadata import version

import yaml
from packaging.requirements import Requirement
from packaging.version import Version

from dev.install import ROOT, VENV


def test_the_wheel_holds_every_file_of_every_package(tmp_path):
    subprocess.run(
        [VENV / "bin/uv", "build", "-q", "--wheel", "-o", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert shipped == {
        str(file.relative_to(ROOT / folder))
        for folder in ("api", "cli", "migrations", "shared", "worker")
        for file in (ROOT / folder).glob("gistmill*/**/[!.]*")
        if file.is_file() and "__pycache__" not in file.parts
    }


def test_an_install_without_the_pins_gets_the_major_versions_that_are_tested():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = project["dependencies"] + project["optional-dependencies"]["evaluate"]
    unbounded = [
        each.name
        for each in map(Requirement, needed)
        if f"{Version(version(each.name)).major + 1}.0" in each.specifier
    ]
    # Their versions are dates.
    assert unbounded == ["regex", "yt-dlp"]


def test_compose_publishes_only_the_api_and_has_no_default_password():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == [
        "migrate"
    ]
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith(
        "${POSTGRES_PASSWORD:?"
    )
