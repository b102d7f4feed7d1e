"""What the command shows a person: results, progress and errors."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import wrap
from typing import Any
from unicodedata import east_asian_width

from gistmill_shared.cited_text import cited_lines
from gistmill_shared.control_characters import one_line
from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.schemas.results import Result
from gistmill_shared.schemas.submissions import JobOptions

_EXIT_CODES: dict[Code, int] = {
    "invalid_request": 2,
    "unsupported_option": 2,
    "unauthorized": 3,
    "rate_limited": 3,
    "unavailable": 3,
}
_OPTION = re.compile(f"`({'|'.join(JobOptions.model_fields)})(?:=(\\w+)|\\.\\d+)?`")
_MOST_ROWS = 16


def exit_code(error: GistmillError) -> int:
    return _EXIT_CODES.get(error.code, 1)


def coded(error: Exception) -> GistmillError:
    if isinstance(error, GistmillError):
        return error
    if isinstance(error, OSError):
        what = error.filename or "the disk"
        return GistmillError("unavailable", f"Cannot use {what}: {error.strerror or error}.")
    return GistmillError("crashed", f"A fault in Gistmill raised {type(error).__name__}.")


def note(message: str) -> None:
    clear_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(f"{clear_bar}gistmill: {one_line(message)}", file=sys.stderr)


def complain(error: GistmillError, source: str = "") -> None:
    """With each option called by its flag, and the source's whole name first."""
    message = _OPTION.sub(_as_flag, error.message)
    if source:
        rest = message.removeprefix(f"{Path(source).name} ")
        message = f"{source}{':' * (rest == message)} {rest}"
    note(f"{message} ({error.code})")


def _as_flag(option: re.Match[str]) -> str:
    name = option[1].replace("_", "-").replace("questions", "question")
    return f"--{name} {option[2] or ''}".rstrip()


def readable(result: Result) -> str:
    return "".join(one_line(line) + "\n" for line in cited_lines(result))


class Bar:
    """A stage and its progress, under the sentences that have been written so far."""

    def __init__(self, bar: Any) -> None:
        self._bar = bar
        self._rows: list[str] = []

    def __call__(self, stage: str, fraction: float) -> None:
        self._bar.set_description_str(stage.replace("_", " "), refresh=False)
        self._bar.update(min(fraction, 1) - self._bar.n)

    def show(self, sentences: Sequence[str]) -> None:
        """They are wrapped here, since erasing them takes a count of their rows."""
        is_wide = any(east_asian_width(letter) in "WF" for letter in "".join(sentences))
        width = max(self._bar.ncols // (2 if is_wide else 1), 1)
        rows = [row for own in sentences for row in wrap(one_line(own), width)][-_MOST_ROWS:]
        if rows != self._rows:
            up = f"\x1b[{len(self._rows)}A" if self._rows else ""
            print(f"\r{up}\x1b[J", *(f"{row}\n" for row in rows), sep="", end="", file=sys.stderr)
            sys.stderr.flush()
            self._rows = rows


@contextmanager
def progress_bar() -> Iterator[Bar | None]:
    """None if there is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    # Some terminals, in containers above all, give their size as zero, and tqdm then draws nothing.
    width = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
    with tqdm(
        total=1, bar_format=layout, leave=False, delay=0.3, miniters=0, ncols=width, nrows=24
    ) as bar:
        drawn = Bar(bar)
        try:
            yield drawn
        finally:
            drawn.show([])
