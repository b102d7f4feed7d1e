"""Making one summary for the command, here or on a server, in the shape that was asked for."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast, get_args

from gistmill.commands.connecting import connect
from gistmill.commands.terminal import Bar, readable
from gistmill.inputs import Input, gather
from gistmill.output_files import require_place, writing
from gistmill_shared.control_characters import escaped, harmless
from gistmill_shared.errors import GistmillError
from gistmill_shared.exports import Format, export
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Answer, Result

if TYPE_CHECKING:
    from gistmill_shared.schemas.jobs import Job

Shape = Literal["txt", "md", "json", "csv", "srt", "vtt", "reel"]
Draw = Bar | None

# Plain text under one of these names would be a broken file.
_OTHER_ENDINGS = {
    *("pdf", "doc", "docx", "odt", "rtf", "epub", "pptx", "xlsx", "html", "htm"),
    *("mp3", "wav", "flac", "ogg", "opus", "mov", "mkv", "webm", "avi"),
}


@dataclass(frozen=True)
class Order:
    options: dict[str, Any]
    shape: Shape | None
    server: str | None
    key: str | None


class Done(NamedTuple):
    printed: str
    warnings: list[str]
    answers: Sequence[Answer] = ()


class _Made(NamedTuple):
    result: Result
    export: Callable[[Format], str]
    save_reel: Callable[[Path], object]


def shape_of(output: Path | None) -> Shape | None:
    ending = output.suffix.lower().removeprefix(".") if output else ""
    if ending in ("mp4", "m4a"):
        return "reel"
    if ending in _OTHER_ENDINGS:
        raise GistmillError(
            "invalid_request",
            f"Gistmill writes no .{ending} files. End --output in .txt, .md, .json, .csv, .srt or "
            ".vtt, or in .mp4 or .m4a for a reel.",
        )
    return cast(Shape, ending) if ending in get_args(Shape) else None


def fulfil(order: Order, inputs: Sequence[Input], output: Path | None, draw: Draw = None) -> Done:
    if output:
        require_place(output, new_folders=True)
    with (_on_server if order.server else _here)(order, inputs, draw) as made:
        warnings = [warning.message for warning in made.result.warnings]
        match order.shape:
            case None | "reel":
                text = readable(made.result)
            case "json":
                text = escaped(made.result.model_dump_json()) + "\n"
            case "csv":  # Its cells are harmless already, and its lines end as CSV's do.
                text = made.export("csv")
            case format:
                text = harmless(made.export(format))
        if output is None:
            return Done(text, warnings, made.result.answers or ())
        with writing(output, new_folders=True) as unfinished:
            if order.shape == "reel":
                made.save_reel(unfinished)
                return Done(text, warnings)
            unfinished.write_bytes(text.encode())
        return Done("", warnings)


@contextmanager
def _here(order: Order, inputs: Sequence[Input], draw: Draw) -> Iterator[_Made]:
    from gistmill.local import run

    show = draw.show if draw else None
    options = Options(**order.options)
    with run(gather(inputs, None, None), options, draw, show, owns_process=True) as outcome:
        yield _Made(
            outcome.result,
            lambda format: export(format, outcome.result, lambda: outcome.documents[0]),
            lambda file: shutil.copyfile(outcome.reel or "", file),
        )


def _draw_job(draw: Bar, job: "Job") -> None:
    draw.show(job.partial or [])
    draw(job.stage or job.status, job.progress)


@contextmanager
def _on_server(order: Order, inputs: Sequence[Input], draw: Draw) -> Iterator[_Made]:
    from gistmill.client import result_of

    with connect(order.server or "", order.key) as client:
        job = client.submit(inputs, **order.options)
        try:
            job = client.wait(job, on_progress=partial(_draw_job, draw) if draw else None)
        except KeyboardInterrupt:
            with suppress(GistmillError):
                client.cancel(job)
            raise
        result = result_of(job)
        if order.shape == "json":
            for position, source in enumerate(result.sources):
                source.text = client.text(job, position)
        yield _Made(result, partial(client.export, job), partial(client.reel, job))
