import hashlib
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from huggingface_hub import constants
from typer.testing import CliRunner

from dev.loopback import Reply
from gistmill.commands.models import app
from gistmill_engine.models import hub
from gistmill_engine.models.archive import Archive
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


@pytest.mark.parametrize(
    "checksum",
    [hashlib.sha256(b"weights").hexdigest(), hashlib.sha1(b"blob 7\0weights").hexdigest()],
)
def test_a_file_from_the_hub_must_match_its_checksum(checksum, web, tmp_path, monkeypatch):
    monkeypatch.setattr(web.RequestHandlerClass, "do_HEAD", web.RequestHandlerClass.do_GET, False)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", web.url + "/{filename}")
    headers = {"ETag": checksum, "X-Repo-Commit": "0" * 40}
    web.serve("/model.bin", Reply(b"weights", headers=headers))
    hub.download("maker/model", ["model.bin"], tmp_path / "good")
    assert (tmp_path / "good/model.bin").read_bytes() == b"weights"
    web.serve("/model.bin", Reply(b"changed", headers=headers))
    with pytest.raises(OSError, match="checksum"):
        hub.download("maker/model", ["model.bin"], tmp_path / "bad")
