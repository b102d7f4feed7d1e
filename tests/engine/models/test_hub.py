import hashlib
import logging
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from dev.loopback import Reply
from gistmill_engine.models import hub
from gistmill_engine.models.encoders import ENCODERS

COMMIT = "1" * 40
SHA256 = hashlib.sha256(b"weights").hexdigest()
WEIGHTS = Reply(b"weights", headers={"ETag": SHA256, "X-Repo-Commit": COMMIT})
BUSY = Reply(status=429, headers={"Retry-After": "0"})


@pytest.fixture(autouse=True)
def hub_on_loopback(web, monkeypatch):
    monkeypatch.setattr(web.RequestHandlerClass, "do_HEAD", web.RequestHandlerClass.do_GET, False)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", web.url + "/{revision}/{filename}"
    )
    monkeypatch.setitem(hub.REVISIONS, "maker/pinned", COMMIT)


@pytest.mark.parametrize("checksum", [SHA256, hashlib.sha1(b"blob 7\0weights").hexdigest()])
def test_a_file_must_match_its_checksum(checksum, web, tmp_path):
    headers = {"ETag": checksum, "X-Repo-Commit": COMMIT}
    web.serve(f"/{COMMIT}/model.bin", Reply(b"weights", headers=headers))
    hub.download("maker/pinned", ["model.bin"], tmp_path / "good")
    assert (tmp_path / "good/model.bin").read_bytes() == b"weights"
    web.serve(f"/{COMMIT}/model.bin", Reply(b"changed", headers=headers))
    with pytest.raises(OSError, match="checksum"):
        hub.download("maker/pinned", ["model.bin"], tmp_path / "bad")


def test_every_file_of_an_unpinned_model_is_from_one_commit(web, tmp_path):
    for path in ("/main/one", f"/{COMMIT}/one", f"/{COMMIT}/two"):
        web.serve(path, WEIGHTS)
    hub.download("maker/other", ["one", "two"], tmp_path)
    assert [request.path for request in web.received if "main" in request.path] == ["/main/one"]


def test_the_encoders_are_pinned():
    assert {published.repository for published in ENCODERS.values()} <= hub.REVISIONS.keys()


@pytest.mark.parametrize("busy_at", [0, 1, 2])
def test_a_busy_hub_is_asked_again(busy_at, web, tmp_path):
    web.serve(f"/{COMMIT}/one", lambda _: BUSY if len(web.received) == busy_at + 1 else WEIGHTS)
    hub.download("maker/pinned", ["one"], tmp_path)
    assert (tmp_path / "one").read_bytes() == b"weights"


@pytest.mark.parametrize(("reply", "tries"), [(BUSY, 4), (Reply(status=403), 1)])
def test_asking_again_has_an_end(reply, tries, web, tmp_path):
    web.serve(f"/{COMMIT}/one", reply)
    with pytest.raises(OSError, match=str(reply.status)):
        hub.download("maker/pinned", ["one"], tmp_path)
    assert len(web.received) == tries


def test_xet_s_two_bars_do_not_count_a_byte_twice():
    reported = []
    with XetDownloadProgressReporter(
        reconstruction_desc="",
        total=100,
        log_level=logging.INFO,
        tqdm_class=hub._progress_bar(reported.append),
    ) as xet:
        for written, received in ((0, 30), (50, 50)):
            xet.update_progress(
                SimpleNamespace(
                    total_bytes=100,
                    total_bytes_completed=written,
                    total_bytes_completion_rate=None,
                    total_transfer_bytes_completed=received,
                    total_transfer_bytes_completion_rate=None,
                )
            )
    assert reported == [30, 50, 50]
