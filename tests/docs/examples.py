"""The examples of the README and the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from dev.install import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# The benchmarks' commands are measurements, and need the data sets.
MANUAL = [page for page in PAGES if page.name != "benchmarks.md"]

# What may follow a block's opening fence, and the module that takes every such block.
KINDS = {
    "toml|console": "test_examples",
    "sh|python": "test_examples",
    r"jsonc? [A-Z]\w+|(http|python) webhook": "test_messages",
    "sh (make|install)": "test_make",
    "sh (cluster|docker)|nginx": "test_deploying",
    "sh backup": "test_backup",
    "(sh|python|diff) checkout": "test_changing",
    "text languages": "test_reference",
}


class Block(NamedTuple):
    page: str
    kind: str
    code: str


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def spans(page, type):
    """The page's inline tokens of one type, such as `code_inline`."""
    return [span for token in tokens(page) for span in token.children or () if span.type == type]


def blocks(kind=".*", pages=MANUAL):
    return [
        Block(page.name, token.info, token.content)
        for page in pages
        for token in tokens(page)
        if token.type in ("fence", "code_block") and re.fullmatch(kind, token.info)
    ]


def only_block(kind):
    (block,) = blocks(kind)
    return block.code


def replaced(text, replacements):
    """Fails for what is not there, so that a reworded example cannot reach a real address."""
    for old, new in replacements.items():
        assert old in text, old
        text = text.replace(old, str(new))
    return text


def activated(environment):
    return environment | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"}


def run(language, code, folder, environment=os.environ):
    """What the code prints, once it has succeeded."""
    # curl fails on a refusal too, so that an example cannot pass by printing one.
    shell = 'curl() { command curl --fail-with-body "$@"; }\n' + code
    commands = {"sh": ["bash", "-euo", "pipefail", "-c", shell], "python": ["python", "-c", code]}
    done = subprocess.run(
        commands[language],
        cwd=folder,
        env=activated(environment),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:]
    return done.stdout
