"""The runnable blocks of the README and the docs."""

import re

from dev.install import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def block_starting(words):
    (found,) = {code for page in PAGES for _, code in blocks(page) if code.startswith(words)}
    return found
