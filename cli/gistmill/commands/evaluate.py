"""`gistmill evaluate`."""

from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from gistmill.output_files import require_place, writing
from gistmill_shared.errors import GistmillError


def evaluate(
    file: Annotated[Path, typer.Argument(help="JSON Lines or CSV, gzipped or not.")],
    methods: Annotated[
        str | None, typer.Option(help="Comma-separated. Default: every extractive method.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write an HTML report here.")] = None,
    sentences: Annotated[int | None, typer.Option(help="Length in sentences.")] = None,
    words: Annotated[int | None, typer.Option(help="At most this many words.")] = None,
    percent: Annotated[float | None, typer.Option(help="Length as a share of sentences.")] = None,
    min_score: Annotated[float | None, typer.Option(help="Length by share of top score.")] = None,
    language: Annotated[str | None, typer.Option(help="Detected when left out.")] = None,
    text_column: Annotated[str | None, typer.Option(help="Default: text or article.")] = None,
    summary_column: Annotated[
        str | None, typer.Option(help="Default: summary or highlights.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Use only the first rows.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Score methods against your own reference summaries."""
    _require_extra()
    if report:
        require_place(report)

    from tqdm import tqdm

    from gistmill.evaluation import tables
    from gistmill.evaluation.examples import read_examples
    from gistmill.evaluation.findings import conclude
    from gistmill.evaluation.trials import run_trials
    from gistmill_engine.context import Context
    from gistmill_shared.schemas.fields import parse
    from gistmill_shared.schemas.methods import QUOTING_METHODS
    from gistmill_shared.schemas.options import Options
    from gistmill_shared.settings import load_settings

    shared = {"sentences": sentences, "words": words, "percent": percent, "min_score": min_score}
    names = dict.fromkeys((methods or "").replace(",", " ").split() or QUOTING_METHODS)
    choices = [parse(Options, {"method": name, "language": language, **shared}) for name in names]
    rows = list(islice(read_examples(file, text_column, summary_column), limit))
    examples = [row for row in rows if row.texts and row.references]
    if not examples:
        raise GistmillError("no_text", f"{file.name} has no row with both a text and a summary.")
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        context = Context(load_settings(), Path(scratch))
        trials = run_trials(tqdm(examples, unit="document", mininterval=0.5), choices, context)
    if not any(trial.attempts for trial in trials):
        raise trials[0].refusals[0]
    findings = conclude(trials, file.name, incomplete=len(rows) - len(examples))
    print(tables.as_json(findings) if as_json else tables.as_text(findings))
    if report:
        from gistmill.evaluation.report import as_html

        with writing(report) as unfinished:
            unfinished.write_text(as_html(findings, trials), encoding="utf-8")


def _require_extra() -> None:
    if not all(map(find_spec, ("rouge_score", "matplotlib"))):
        raise GistmillError(
            "missing_program",
            "`gistmill evaluate` needs the `evaluate` extra. "
            'In Gistmill\'s folder, run: pip install ".[evaluate]"',
        )
