"""Installing programs, with a PATH that holds only stand-ins for the system's tools."""

import pytest

from dev import install
from dev.install import Program, install_programs

SERVER = Program("some-server", "some-package", "some-formula", "nothing is served", "some-service")


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Puts tools on the PATH. Each notes its call in the file that is returned, and may do more."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(install, "_SERVICE_FILES", [f"{tmp_path}/{{}}.unit"])
    monkeypatch.setattr("os.geteuid", lambda: 1000)

    def add(*names, then=""):
        for name in names:
            (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> {tmp_path}/calls\n{then}')
            (tmp_path / name).chmod(0o755)
        return tmp_path / "calls"

    return add


def installing(folder):
    return f"/bin/cp /bin/sh {folder}/{SERVER.name}"


def test_a_missing_program_is_installed_once_and_its_service_turned_off(tools, tmp_path, capfd):
    tools("apt-get")
    calls = tools("sudo", then=installing(tmp_path))
    install_programs([SERVER], [])
    install_programs([SERVER], [])
    _, installed, *rest = calls.read_text().splitlines()
    assert "apt-get install" in installed
    assert installed.endswith(" some-package")
    assert rest == ["sudo update-rc.d some-service disable", "sudo service some-service stop"]
    assert "installing missing programs" in capfd.readouterr().err


def test_a_service_that_was_there_before_is_left_running(tools, tmp_path):
    (tmp_path / "some-service.unit").touch()
    tools("apt-get")
    calls = tools("sudo", then=installing(tmp_path))
    install_programs([SERVER], [])
    assert "some-service" not in calls.read_text()


def test_homebrew_is_used_where_there_is_no_apt(tools, tmp_path):
    calls = tools("brew", then=installing(tmp_path))
    install_programs([SERVER], [])
    assert calls.read_text() == "brew install some-formula\n"


@pytest.mark.parametrize(
    ("present", "advice"),
    [
        (["apt-get"], "An administrator can, with: sudo apt-get"),
        (["apt-get", "sudo"], "An administrator can, with: sudo apt-get"),
        ([], "your system's own: some-server"),
    ],
)
def test_what_cannot_be_installed_is_explained_and_stops_only_if_required(
    tools, capfd, present, advice
):
    tools(*present, then="exit 1")
    install_programs([], [SERVER])
    said = capfd.readouterr().err
    assert advice in said
    assert "without some-server, nothing is served." in said
    with pytest.raises(SystemExit):
        install_programs([SERVER], [])
