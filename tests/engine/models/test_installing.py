import hashlib
import io
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from dev.loopback import Reply
from gistmill.commands.models import app
from gistmill_engine.models.archive import Archive
from gistmill_engine.models.store import carrying_on, ensure_model
from gistmill_engine.readers.speech.vosk_model import PUBLISHED, install_vosk, vosk_folders
from gistmill_shared.errors import GistmillError


@pytest.fixture
def models(tmp_path, context, monkeypatch):
    context.settings.model_dir = tmp_path / "models"
    monkeypatch.setenv("GISTMILL_MODEL_DIR", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def archive(web, monkeypatch):
    """The English model's address leads to a small zip file on loopback."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("vosk-model-small-en-us-0.15/am/final.mdl", "weights")
    body = file.getvalue()
    url = web.serve("/model.zip", Reply(body))
    monkeypatch.setitem(
        PUBLISHED, "vosk-en", Archive(url, len(body), hashlib.sha256(body).hexdigest())
    )
    return body


def state_of(name):
    rows = [line.split() for line in CliRunner().invoke(app, ["list"]).output.splitlines()]
    return next(row[1] for row in rows if row[0] == name)


def test_the_command_installs_a_model_and_lists_it(models, archive, context):
    assert state_of("vosk-en") == "-"
    assert CliRunner().invoke(app, ["install", "vosk-en"]).output == f"{models / 'vosk-en'}\n"
    assert state_of("vosk-en") == "installed"
    assert (vosk_folders(context.settings)["en"] / "am/final.mdl").read_text() == "weights"


def test_an_unknown_name_is_answered_with_the_known_ones(models):
    assert "whisper-base" in str(CliRunner().invoke(app, ["install", "wisper"]).exception)


def test_many_installers_download_once(models, archive, web, context):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(install_vosk, ["vosk-en"] * 8, [context] * 8)) == {models / "vosk-en"}
    assert len(web.received) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda reply: replace(reply, body=reply.body.replace(b"weights", b"changed")),
        lambda reply: Reply(reply.body[:50], headers={"Content-Length": str(len(reply.body))}),
        lambda reply: Reply(status=503),
    ],
    ids=["changed", "cut-short", "refused"],
)
def test_a_bad_download_leaves_nothing_and_can_be_tried_again(spoil, models, archive, web, context):
    web.serve("/model.zip", spoil(Reply(archive)))
    with pytest.raises(GistmillError, match="gistmill models install vosk-en") as raised:
        install_vosk("vosk-en", context)
    assert raised.value.code == "missing_model"
    assert not [path for path in models.iterdir() if path.is_dir()]
    web.serve("/model.zip", Reply(archive))
    assert install_vosk("vosk-en", context).is_dir()


def test_what_a_killed_installer_left_is_not_kept(models, archive, context):
    for stale in ("model/half", "download/unpacked/older"):
        (models / ".vosk-en.partial" / stale).mkdir(parents=True)
    assert [path.name for path in install_vosk("vosk-en", context).iterdir()] == ["am"]


def test_a_job_that_can_do_without_a_model_does_not_ask_for_it_again_soon(models, context):
    tries = []

    def unreachable(downloads, target):
        tries.append(target)
        raise OSError("no route")

    for _ in range(3):
        with pytest.raises(GistmillError, match="no route") as raised:
            ensure_model("extra", unreachable, context, is_optional=True)
    assert len(tries) == 1
    warning = carrying_on(raised.value, "It is left out.")
    assert (warning.code, "gistmill models install extra" in warning.message) == (
        "missing_model",
        True,
    )
    os.utime(models / ".extra.failed", (0, 0))
    with pytest.raises(GistmillError):
        ensure_model("extra", unreachable, context, is_optional=True)
    assert len(tries) == 2
    # The command does not wait its turn.
    assert ensure_model("extra", lambda *_: None, context).is_dir()
    assert ensure_model("extra", unreachable, context, is_optional=True).is_dir()
