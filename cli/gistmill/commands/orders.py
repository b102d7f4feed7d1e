"""Making one summary for the command, here or on a server, in the shape that was asked for."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast, get_args

from gistmill.commands.connecting import connect
from gistmill.commands.terminal import readable
from gistmill.inputs import Input, gather
from gistmill_shared.errors import GistmillError
from gistmill_shared.exports import Format, export
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result

Shape = Literal["txt", "md", "json", "srt", "vtt", "reel"]
Draw = Callable[[str, float], None] | None


@dataclass(frozen=True)
class Order:
    options: dict[str, Any]
    shape: Shape | None
    server: str | None
    key: str | None


class Done(NamedTuple):
    printed: str
    warnings: list[str]


class _Made(NamedTuple):
    result: Result
    export: Callable[[Format], str]
    save_reel: Callable[[Path], object]


def shape_of(output: Path | None) -> Shape | None:
    ending = output.suffix.lower().removeprefix(".") if output else ""
    if ending in ("mp4", "m4a"):
        return "reel"
    return cast(Shape, ending) if ending in get_args(Shape) else None


def fulfil(order: Order, inputs: Sequence[Input], output: Path | None, draw: Draw = None) -> Done:
    try:
        with (_on_server if order.server else _here)(order, inputs, draw) as made:
            warnings = [warning.message for warning in made.result.warnings]
            match order.shape:
                case None | "reel":
                    text = readable(made.result)
                case "json":
                    text = made.result.model_dump_json() + "\n"
                case format:
                    text = made.export(format)
            if output is None:
                return Done(text, warnings)
            with _whole_or_absent(output) as partial_file:
                if order.shape == "reel":
                    made.save_reel(partial_file)
                    return Done(text, warnings)
                partial_file.write_text(text, encoding="utf-8")
            return Done("", warnings)
    except OSError as error:
        raise GistmillError(
            "not_found", f"Cannot use {error.filename}: {error.strerror}."
        ) from None


@contextmanager
def _whole_or_absent(output: Path) -> Iterator[Path]:
    """An interrupted run must leave nothing that a later one would take for finished."""
    if output.exists() and not output.is_file():
        yield output
        return
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    unfinished = output.with_name(f".{output.name[-100:]}.partial")
    try:
        yield unfinished
        unfinished.replace(output)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def _here(order: Order, inputs: Sequence[Input], draw: Draw) -> Iterator[_Made]:
    from gistmill.local import run

    with run(gather(inputs, None, None), Options(**order.options), draw) as outcome:
        yield _Made(
            outcome.result,
            lambda format: export(format, outcome.result, lambda: outcome.documents[0]),
            lambda file: shutil.copyfile(outcome.reel or "", file),
        )


@contextmanager
def _on_server(order: Order, inputs: Sequence[Input], draw: Draw) -> Iterator[_Made]:
    from gistmill.client import result_of

    with connect(order.server or "", order.key) as client:
        job = client.submit(inputs, **order.options)
        try:
            job = client.wait(
                job, on_progress=draw and (lambda job: draw(job.stage or job.status, job.progress))
            )
        except KeyboardInterrupt:
            with suppress(GistmillError):
                client.cancel(job)
            raise
        result = result_of(job)
        if order.shape == "json":
            for position, source in enumerate(result.sources):
                source.text = client.text(job, position)
        yield _Made(result, partial(client.export, job), partial(client.reel, job))
