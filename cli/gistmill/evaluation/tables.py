"""The findings as tables, for the terminal and the report, and as JSON."""

import json
from dataclasses import asdict

from gistmill.evaluation.findings import Findings
from gistmill.evaluation.metrics import METRICS

Table = list[list[str]]

SCORES_CAPTION = "Means from 0 to 100, with 95% confidence intervals."
CONFUSION_CAPTION = "Sentences chosen, against the best: those that together match the reference."


def scores_table(findings: Findings) -> Table:
    return [["Method", *METRICS, "ms/document"]] + [
        [each.method, *map(str, each.metrics.values()), f"{each.milliseconds:,.1f}"]
        for each in findings.standings
    ]


def confusion_table(findings: Findings) -> Table:
    header = ["Method", "Chosen, best", "Chosen, other", "Not chosen, best", "Not chosen, other"]
    return [header] + [
        [each.method, *(f"{count:,}" for count in each.confusion)] for each in findings.standings
    ]


def as_text(findings: Findings) -> str:
    parts = [
        findings.scope,
        f"{SCORES_CAPTION}\n{_aligned(scores_table(findings))}",
        f"{CONFUSION_CAPTION}\n{_aligned(confusion_table(findings))}",
        "\n".join(findings.notes),
    ]
    return "\n\n".join(filter(None, parts))


def as_json(findings: Findings) -> str:
    methods = [
        each._asdict() | {"confusion": each.confusion._asdict()} for each in findings.standings
    ]
    return json.dumps({"methods": methods, "notes": findings.notes}, indent=2, default=asdict)


def _aligned(table: Table) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table
    )
