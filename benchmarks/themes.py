"""How well `include=themes` sorts piles of rows: `python -m benchmarks.themes DATA_DIR`.

`tuning` measures the piles that it was tuned on, and `scale` times 100,000 rows.
"""

import csv
import io
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import entropy

from benchmarks.measuring import peak_mb
from dev.arguments import run_parts
from dev.records import records
from dev.stack import ENGINE, Stack
from dev.tables import print_table
from gistmill_engine.context import Context
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.summary import summarize
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Theme

# Each row's text and true theme.
Pile = list[tuple[str, str]]

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_ASPECTS = {
    "staff|front desk|manager|receptionist": 220,
    "noise|noisy|loud|thin walls": 130,
    "dirty|stain|filthy|mold": 90,
    "breakfast|restaurant|food": 70,
    "parking|valet": 50,
    "mattress|pillow": 40,
    "wifi|internet": 25,
    "elevator": 20,
}


def piles(data: Path) -> None:
    listed = records(data / "themes/piles.test.jsonl.gz")
    _report(
        (pile["name"], [(row["text"], row["theme"]) for row in pile["rows"]]) for pile in listed
    )


def tuning(data: Path) -> None:
    _report(tuning_piles(data))


def scale(data: Path) -> None:
    """A table of short review sentences, all different, sent to an embedded service."""
    sentences = [*_review_sentences(data, "hotels"), *_review_sentences(data, "clothing")]
    rows = [*dict.fromkeys(each for each in sentences if len(each.split()) <= 16)][:100_000]
    table = io.StringIO()
    csv.writer(table).writerows([text] for text in ["review", *rows])
    with Stack("embedded") as stack:
        file = {"file": ("rows.csv", table.getvalue())}
        job = stack.http.post("/v1/jobs", files=file, data={"include": "themes"}).json()
        steps = set()
        while not job["finished_at"]:
            steps.add(str(job["progress"]))
            job = stack.http.get(f"/v1/jobs/{job['id']}?wait=3").json()
        engines = stack.members(ENGINE)
        seconds = sum(sum(engine.cpu_times()[:2]) for engine in engines)
        peak = max(peak_mb(engine.pid) for engine in engines)
    if not job["result"]:
        raise SystemExit(job["error"])
    themes = job["result"]["themes"]
    print_table(
        ["Rows", "Themes", "Steps of progress seen", "Engines' CPU s", "Peak MB"],
        [[len(rows), len(themes), len(steps), seconds, peak]],
    )
    print_table(["Theme", "Rows"], [[theme["title"], theme["count"]] for theme in themes])


def tuning_piles(data: Path) -> Iterator[tuple[str, Pile]]:
    """Written tickets, complaints by the aspect that they name, and sentences by their document."""
    written: dict[str, Pile] = {}
    name = theme = ""
    for line in Path(__file__).with_name("tickets.txt").read_text().splitlines()[1:]:
        if line[0] == "@":
            name = line[2:]
        elif line[0] == "=":
            theme = line[2:]
        else:
            written.setdefault(name, []).append((line, theme))
    yield from written.items()
    yield "shop and software", written["shop"] + written["software"]
    chance, sentences = random.Random(0), _review_sentences(data, "hotels", most_stars=2)
    aspects = {
        form: [each for each in sentences if re.search(form, each.lower())] for form in _ASPECTS
    }
    for number in (1, 2):
        samples = {form: chance.sample(aspects[form], size) for form, size in _ASPECTS.items()}
        yield f"hotels {number}", [(text, form) for form in samples for text in samples[form]]
    corpus = records(data / "work/corpus/documents.jsonl.gz")
    for kind, count in (("patent", 14), ("design_proposal", 9), ("government_report", 6)):
        texts = [each["text"] for each in corpus if each["kind"] == kind and each.get("text")]
        yield (
            kind,
            [
                (sentence, str(number))
                for number, text in enumerate(chance.sample(texts, count))
                for sentence in _sentences(text)[: chance.randint(25, 70)]
            ],
        )


def themes_of(document: Document) -> list[Theme]:
    with TemporaryDirectory() as scratch:
        context = Context(EngineSettings(), Path(scratch))
        options = Options(include=("themes",), method="lead")
        return summarize([document], options, context).themes or []


def mutual_information(one: Sequence[object], other: Sequence[object]) -> float:
    """Normalized by the mean of the two entropies."""
    first, second, both = (
        entropy(np.unique(list(map(str, labels)), return_counts=True)[1])
        for labels in (one, other, zip(one, other, strict=True))
    )
    return float(2 * (first + second - both) / (first + second))


def _report(named: Iterable[tuple[str, Pile]]) -> None:
    table = []
    for name, pile in named:
        document = _table([text for text, _ in pile])
        themes, truths = themes_of(document), [theme for _, theme in pile]
        found = {own.start: number for number, each in enumerate(themes) for own in each.members}
        # The rows that are left out count as one more group.
        score = mutual_information([found.get(block.start) for block in document.blocks], truths)
        left_out = 1 - len(found) / len(pile)
        table.append([name, len(pile), len(set(truths)), len(themes), left_out, score])
    print_table(["Pile", "Rows", "True themes", "Found", "Left out", "NMI"], table)


def _table(rows: Iterable[str]) -> Document:
    builder = DocumentBuilder()
    for row in rows:
        builder.add(row)
    return builder.build(name="pile", format="csv", read_by="table")


def _sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text) if 6 <= len(each.split()) <= 30]


def _review_sentences(data: Path, source: str, most_stars: int = 5) -> list[str]:
    rows = records(data / f"reviews/{source}.jsonl.gz")
    return [each for row in rows if row["rating"] <= most_stars for each in _sentences(row["text"])]


if __name__ == "__main__":
    run_parts(piles, extra=(tuning, scale))
