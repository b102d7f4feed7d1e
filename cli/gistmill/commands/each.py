"""`gistmill summarize --each`: many summaries on every core, where one bad file stops nothing."""

import hashlib
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple, cast, get_args

import billiard

from gistmill.commands.orders import Done, Order, Shape, fulfil
from gistmill.commands.terminal import coded, complain, exit_code, note, progress_bar
from gistmill.inputs import Input, files_in
from gistmill.output_files import require_place, writing
from gistmill_shared.answer_table import Row, answer_table
from gistmill_shared.control_characters import one_line
from gistmill_shared.cores import available_cores
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.methods import METHODS

_ENDINGS = {None: "txt", "reel": "mp4"}
_DIED = GistmillError("crashed", "The process that was reading it died.")


class _Task(NamedTuple):
    name: str
    source: Input
    output: Path | None


def summarize_each(order: Order, inputs: Sequence[Input], output: Path | None) -> int:
    """Returns the exit code."""
    is_table = order.shape == "csv"
    folder = None if is_table else output
    if folder and not folder.is_dir() and (folder.exists() or folder.suffix[1:] in get_args(Shape)):
        raise GistmillError("invalid_request", f"With --each, --output is a folder, not {folder}.")
    tasks = _plan(inputs, folder, _ENDINGS.get(order.shape) or str(order.shape))
    if is_table and output:
        require_place(output, new_folders=True)
        tasks = _without(output, tasks, inputs)
    waiting = [task for task in tasks if not (task.output and task.output.exists())]
    codes = []
    rows: dict[str, Row] = {}
    with progress_bar() as draw:
        for count, (task, answer) in enumerate(_run(order, waiting), 1):
            if isinstance(answer, GistmillError):
                complain(answer, task.name)
                codes.append(exit_code(answer))
                rows[task.name] = Row(task.name, (), answer.message)
            else:
                _show(order, task, answer)
                rows[task.name] = Row(task.name, answer.answers)
            if draw:
                draw(f"{count} of {len(waiting)}", count / len(waiting))
    if is_table:
        _write(answer_table([rows[task.name] for task in tasks]), output)
    skipped = len(tasks) - len(waiting)
    note(f"{len(waiting) - len(codes)} summarized, {skipped} already there, {len(codes)} failed.")
    return 3 if 3 in codes else int(bool(codes))


def _without(table: Path, tasks: list[_Task], inputs: Sequence[Input]) -> list[_Task]:
    """An earlier run's table may lie in a folder that is walked, and is no source."""

    def is_table(source: Input) -> bool:
        return isinstance(source, Path) and source.resolve() == table.resolve()

    if any(map(is_table, inputs)):
        raise GistmillError("invalid_request", f"--output would overwrite {table}.")
    return [task for task in tasks if not is_table(task.source)]


def _write(table: str, file: Path | None) -> None:
    if file is None:
        sys.stdout.write(table)
        return
    with writing(file, new_folders=True) as unfinished:
        unfinished.write_bytes(table.encode())


def _show(order: Order, task: _Task, done: Done) -> None:
    for warning in done.warnings:
        note(f"{task.name}: {warning}")
    if task.output is None and order.shape == "json":
        sys.stdout.write(f'{{"file":{json.dumps(task.name)},{done.printed[1:]}')
    elif task.output is None and order.shape != "csv":
        sys.stdout.write(f"==> {one_line(task.name)} <==\n{done.printed}\n")
    sys.stdout.flush()


def _plan(inputs: Sequence[Input], folder: Path | None, ending: str) -> list[_Task]:
    found = {name: rest for item in inputs for name, *rest in _walk(item, folder)}
    uses = Counter(str(stem).casefold() for _, stem in found.values())
    tasks = []
    for name, (source, stem) in found.items():
        if not isinstance(source, Path) or uses[str(stem).casefold()] > 1:
            stem = f"{stem}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:8]}"
        tasks.append(_Task(name, cast(Input, source), folder and folder / f"{stem}.{ending}"))
    return tasks


def _walk(item: Input, outputs: Path | None) -> Iterator[tuple[str, Input, str]]:
    """Each source's name, the source, and its output's name without the ending."""
    if not isinstance(item, Path):
        yield item.name, item, re.sub(r"[^\w.]+", "-", item.name.partition("//")[2])[:80].strip("-")
    elif not item.is_dir():
        yield str(item), item, item.name
    else:
        if outputs and outputs.resolve() == item.resolve():
            raise GistmillError("invalid_request", f"Give --output a folder other than {item}.")
        for file in files_in(item, leaving_out=outputs):
            yield str(file), file, str(file.relative_to(item))


def _run(order: Order, tasks: list[_Task]) -> Iterator[tuple[_Task, Done | GistmillError]]:
    """In order of finishing. The standard library's pools give up on all when one task crashes."""
    ended: SimpleQueue[tuple[_Task, Done | GistmillError]] = SimpleQueue()
    # A language model takes every core, and gigabytes for each copy of it.
    is_heavy = METHODS[order.options.get("method", "auto")].is_instructed and not order.server
    size = 1 if is_heavy else min(available_cores(), len(tasks) or 1)
    with billiard.get_context("spawn").Pool(size, lost_worker_timeout=1) as pool:
        for task in tasks:
            pool.apply_async(
                _work,
                (order, task),
                callback=lambda answer, task=task: ended.put((task, answer)),
                error_callback=lambda _, task=task: ended.put((task, _DIED)),
            )
        for _ in tasks:
            yield ended.get()


def _work(order: Order, task: _Task) -> Done | GistmillError:
    """It raises nothing, so the pool reports an error only for a process that died."""
    try:
        return fulfil(order, [task.source], task.output)
    except Exception as error:
        return coded(error)
