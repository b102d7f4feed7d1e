"""`gistmill.summarize` is a guest in another program's process."""

import csv
import json
import subprocess
import sys

import pytest
from PIL import Image

import gistmill
from dev.loopback import Reply
from dev.processes import ffmpeg
from gistmill_engine.overrides import overriding
from tests import printing, samples
from tests.engine.readers.test_contract import FILES
from tests.recordings import ADDRESS

HOST = """
import csv, ctypes, gc, json, locale, logging, os, random, resource, signal, socket, sys, warnings
from pathlib import Path
import huggingface_hub.constants, numpy, PIL.Image, PIL.ImageFile

def state():
    os.umask(umask := os.umask(0))
    loggers = {"": logging.root, "pdfminer": logging.getLogger("pdfminer")}
    return {
        "variables": dict(os.environ),
        "warnings": (warnings.filters[:], warnings.showwarning),
        "logging": {name: (log.level, log.handlers[:]) for name, log in loggers.items()},
        "logging disabled": logging.root.manager.disable,
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "process": (umask, os.getcwd(), locale.setlocale(locale.LC_ALL), os.nice(0)),
        "limits": [resource.getrlimit(kind) for kind in range(10)],
        "sys": (sys.path[:], sys.getrecursionlimit(), sys.stdout, sys.stderr, sys.excepthook),
        "blocked modules": [name for name, module in sys.modules.items() if module is None],
        "sockets": socket.getdefaulttimeout(),
        "random": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "numpy": (numpy.geterr(), numpy.get_printoptions()),
        "pillow": (PIL.Image.MAX_IMAGE_PIXELS, PIL.ImageFile.LOAD_TRUNCATED_IMAGES),
        "hub": huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY,
        "mallopt": looked_up.count("mallopt"),
    }

looked_up = []
sys.addaudithook(lambda event, details: event == "ctypes.dlsym" and looked_up.append(details[1]))
before = state()
import gistmill
for file, options in json.loads(sys.argv[1]):
    gistmill.summarize(file and Path(file), **options)
    after = state()
    for name in before:
        if before[name] != after[name]:
            print(file, options, "changed", name)
    before = after
"""


def test_summarizing_leaves_its_host_as_it_was(tmp_path, web, monkeypatch):
    monkeypatch.setenv("GISTMILL_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.setenv("GISTMILL_REWRITING_MODEL", "t5-small")
    for format, make in FILES.items():
        content = make()
        (tmp_path / format).write_bytes(content.encode() if isinstance(content, str) else content)
    (tmp_path / "article").write_text(samples.ARTICLE)
    ffmpeg("-t", 5.8, "-i", ADDRESS, tmp_path / "talk.wav")
    calls = [
        *((format, {}) for format in FILES),
        (None, {"url": web.serve("/article", Reply(samples.page()))}),
        ("pdf", {"reader": "pdfplumber"}),
        ("docx", {"reader": "docx2txt"}),
        ("html", {"reader": "newspaper"}),
        ("article", {"method": "lsa", "include": ["sentiment", "chapters"]}),
        ("article", {"method": "corpus-tfidf"}),
        ("article", {"method": "abstractive", "words": 20}),
        ("talk.wav", {}),
    ]
    command = [sys.executable, "-c", HOST, json.dumps(calls)]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == ""


@pytest.mark.parametrize("limit", [1000, 9000], ids=["its error", "its warning"])
def test_the_hosts_limit_on_pixels_holds(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", limit)
    (tmp_path / "picture").write_bytes(printing.saved(Image.new("L", (100, 100))))
    with pytest.raises(gistmill.GistmillError, match="MAX_IMAGE_PIXELS") as raised:
        gistmill.summarize(tmp_path / "picture")
    assert raised.value.code == "too_large"


def test_an_override_lasts_until_the_last_of_overlapping_blocks_ends():
    usual = csv.field_size_limit()
    first, second = (overriding("csv", *[csv.field_size_limit] * 2, 7) for _ in range(2))
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert csv.field_size_limit() == 7
    assert csv.field_size_limit() == usual
