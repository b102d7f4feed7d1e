"""The findings as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from gistmill.evaluation import plots, tables
from gistmill.evaluation.findings import Findings, merits, rank
from gistmill.evaluation.trials import Trial

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2328; background: white;
       max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem }
.wide { overflow-x: auto; margin: 1rem 0 }
img { width: 100%; min-width: 44rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #d5dade; text-align: right;
         white-space: nowrap }
th:first-child { text-align: left }
summary { cursor: pointer; padding: .3rem 0 }
dt { font-weight: 600 }
dd { margin: 0 0 .8rem }
"""


def as_html(findings: Findings, trials: Sequence[Trial]) -> str:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gistmill evaluation</title><style>{_STYLE}</style></head><body>
<h1>Gistmill evaluation</h1>
{"".join(f"<p>{escape(line)}</p>" for line in (findings.scope, *findings.notes))}
<h2>Scores</h2><p>{tables.SCORES_CAPTION}</p>
{_image(plots.scores_plot(findings.standings), "Each method's scores and time, as tabled below")}
{_table(tables.scores_table(findings))}
<h2>Confusion matrices</h2><p>{tables.CONFUSION_CAPTION}</p>
{_image(plots.confusion_plot(findings.standings), "Each method's matrix, as tabled below")}
{_table(tables.confusion_table(findings))}
<h2>Summaries to read</h2><p>Scores count shared words. Read a few before you choose.</p>
{_samples(rank(trials))}
</body></html>
"""


def _image(svg: bytes, description: str) -> str:
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return f'<div class="wide"><img alt="{escape(description)}" src="{source}"></div>'


def _table(table: tables.Table) -> str:
    header = "".join(f'<th scope="col">{cell}</th>' for cell in table[0])
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in table[1:]
    )
    return f'<div class="wide"><table><tr>{header}</tr>{body}</table></div>'


def _samples(ranked: Sequence[Trial]) -> str:
    """Every method's summary of the winner's best, median and worst document."""
    merit = merits(ranked[0])
    rows = sorted(merit, key=merit.__getitem__)
    labels = {rows[-1]: "best", rows[len(rows) // 2]: "median", rows[0]: "worst"}
    return "".join(_sample(ranked, row, label) for row, label in labels.items())


def _sample(ranked: Sequence[Trial], row: int, label: str) -> str:
    attempts = {
        trial.options.method: attempt
        for trial in ranked
        for attempt in trial.attempts
        if attempt.example.row == row
    }
    winner = ranked[0].options.method
    texts = [("Reference", attempts[winner].example.references[0])]
    texts += [(method, attempt.summary) for method, attempt in attempts.items()]
    entries = "".join(f'<dt>{name}</dt><dd dir="auto">{escape(text)}</dd>' for name, text in texts)
    heading = f"Row {row:,}: the {label} for {winner}"
    return f"<details><summary>{heading}</summary><dl>{entries}</dl></details>"
