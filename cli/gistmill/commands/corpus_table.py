"""`gistmill corpus-table`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from gistmill.inputs import files_in
from gistmill.output_files import writing
from gistmill_shared.control_characters import one_line
from gistmill_shared.errors import GistmillError

_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}


def corpus_table(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...",
            help="Documents, folders of them, or JSON Lines or CSV with a text a row.",
        ),
    ],
    output: Annotated[Path, typer.Option(help="Where to write it.")] = Path("corpus.json.gz"),
    text_column: Annotated[str | None, typer.Option(help="Default: text or article.")] = None,
) -> None:
    """Build corpus-tfidf's table from your English texts."""
    from gistmill_engine.text.corpus import write_table

    for source in sources:
        if not source.exists():
            raise GistmillError("not_found", f"There is no file or folder {source}.")
    files = [file for one in sources for file in (files_in(one, output) if one.is_dir() else [one])]
    with writing(output) as unfinished:
        count = write_table(_texts(files, text_column), unfinished)
    print(f"Counted {count:,} texts. To use the table, set")
    print(f"GISTMILL_CORPUS_TABLE={output.resolve()}")


def _texts(files: Sequence[Path], text_column: str | None) -> Iterator[str]:
    from tqdm import tqdm

    from gistmill.evaluation.examples import read_texts
    from gistmill_engine.context import Context, Source
    from gistmill_engine.readers import read_file
    from gistmill_shared.schemas.options import Options
    from gistmill_shared.settings import load_settings

    settings = load_settings()
    for file in tqdm(files, unit="file", disable=None):
        try:
            if Path(file.name.lower().removesuffix(".gz")).suffix in _TABLES:
                yield from list(read_texts(file, text_column))
                continue
            with TemporaryDirectory(prefix="gistmill-") as scratch:
                context = Context(settings, Path(scratch))
                yield read_file(Source(file.name, file=file), Options(), context).text
        except (GistmillError, OSError) as error:
            tqdm.write(one_line(f"Left out {file}: {error}"), file=sys.stderr)
