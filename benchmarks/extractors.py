"""Each reader's words and numbers beside an independent extractor's: what was lost or changed.

python -m benchmarks.extractors FILE_OR_FOLDER...

It needs pdftotext (poppler-utils), pandoc and LibreOffice, and names any that is missing.
"""

import argparse
import re
import shutil
import subprocess
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.manifest import PASSWORDS
from dev.tables import print_table
from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_file
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options

_EXTRACTORS = {
    ".pdf": "pdftotext",
    **dict.fromkeys((".docx", ".odt", ".epub", ".md"), "pandoc"),
    **dict.fromkeys((".doc", ".rtf", ".pptx", ".ppt", ".odp"), "soffice"),
}
_SLIDES = (".pptx", ".ppt", ".odp")
# Scripts with no spaces are compared letter by letter. A superscript is no part of a number.
_TOKEN = re.compile(r"[\u3040-\u9fff]|[0-9]+(?:[.,][0-9]+)*|[^\W\d_²³¹⁰-₟\u3040-\u9fff]+")
_LIGATURE = re.compile("[\ufb00-\ufefc]")
_EXAMPLES = 4


class Difference(NamedTuple):
    """Tokens that only one side has. A word that is fused or split counts as neither."""

    lost: Counter[str]
    added: Counter[str]
    fused: Counter[str]
    split: Counter[str]


def tokens_of(text: str) -> list[str]:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _TOKEN.findall(unicodedata.normalize("NFC", text.replace("\xad", "")).lower())


def difference(ours: list[str], theirs: list[str]) -> Difference:
    lost, added = Counter(theirs) - Counter(ours), Counter(ours) - Counter(theirs)
    fused, split = _joined(added, lost, theirs), _joined(lost, added, ours)
    return Difference(+lost, +added, fused, split)


def _joined(wholes: Counter[str], parts: Counter[str], text: list[str]) -> Counter[str]:
    """The pairs in `text` that the other side has as one. Takes them out of both counts."""
    found: Counter[str] = Counter()
    for first, second in pairwise(text):
        if wholes[first + second] > 0 and parts[first] > 0 and parts[second] > 0:
            found[f"{first}+{second}"] += 1
            wholes[first + second] -= 1
            parts.subtract((first, second))
    return found


def _extracted(file: Path, scratch: Path) -> str:
    match _EXTRACTORS[file.suffix]:
        case "pdftotext":
            return _run("pdftotext", "-upw", PASSWORDS.get(file.name, ""), file, "-")
        case "pandoc":
            return _run("pandoc", "--to=plain", "--wrap=none", file)
    target = "pdf" if file.suffix in _SLIDES else "txt:Text (encoded):UTF8"
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    _run("soffice", profile, "--headless", "--convert-to", target, "--outdir", scratch, file)
    converted = scratch / f"{file.stem}.{target[:3]}"
    return _extracted(converted, scratch) if target == "pdf" else converted.read_text("utf-8")


def _run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def _read(file: Path, scratch: Path) -> Document:
    options = Options(password=PASSWORDS.get(file.name))
    return read_file(Source(file.name, file=file), options, Context(EngineSettings(), scratch))


def _counts(found: Difference, theirs: list[str]) -> Counter[str]:
    counts = Counter(
        files=1, tokens=len(theirs), fused=found.fused.total(), split=found.split.total()
    )
    for side, tokens in (("lost", found.lost), ("added", found.added)):
        for token, count in tokens.items():
            counts[f"{'numbers' if token[0].isdigit() else 'words'} {side}"] += count
    return counts


def _examples(tokens: Counter[str]) -> str:
    shown = ", ".join(token for token, _ in tokens.most_common(_EXAMPLES))
    return f"{tokens.total()}: {shown}" if tokens else ""


def main(paths: list[Path]) -> None:
    files = sorted(file for path in paths for file in (path, *path.rglob("*")))
    missing = {program for program in _EXTRACTORS.values() if not shutil.which(program)}
    totals: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    rows, passed_over = [], [f"{program} is not installed" for program in sorted(missing)]
    with TemporaryDirectory() as folder:
        for file in files:
            if (extractor := _EXTRACTORS.get(file.suffix)) is None or extractor in missing:
                continue
            try:
                theirs = tokens_of(_extracted(file, Path(folder)))
                document = _read(file, Path(folder))
            except (GistmillError, subprocess.CalledProcessError, FileNotFoundError) as error:
                passed_over.append(f"{file.name}: {type(error).__name__}")
                continue
            if "tesseract" in document.read_by:
                passed_over.append(f"{file.name}: a scan")
                continue
            found = difference(tokens_of(document.text), theirs)
            totals[document.format, extractor] += _counts(found, theirs)
            numbers = Counter({token: n for token, n in found.added.items() if token[0].isdigit()})
            if any(found):
                parts = (found.lost, found.added - numbers, numbers, found.fused, found.split)
                rows.append([file.name, len(theirs), *map(_examples, parts)])
    print_table(["File", "Tokens", "Lost", "Words added", "Numbers added", "Fused", "Split"], rows)
    names = "files,tokens,words lost,words added,numbers lost,numbers added,fused,split".split(",")
    print_table(
        ["Format", "Extractor", *map(str.capitalize, names)],
        [(*key, *(counts[name] for name in names)) for key, counts in sorted(totals.items())],
    )
    print("Not compared:", "; ".join(passed_over) or "none")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    main(parser.parse_args().paths)
