"""Printing what was measured."""

from collections.abc import Iterable, Sequence


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for docs/benchmarks.md."""

    def cell(value: object) -> str:
        return figure(value) if isinstance(value, float) else "" if value is None else str(value)

    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(cell, row)) + " |")
    print(flush=True)
