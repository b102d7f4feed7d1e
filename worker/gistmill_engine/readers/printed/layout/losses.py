"""Pages that could not be read: a warning for a few of them, a failure for most."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.schemas.results import Notice


class Loss(NamedTuple):
    number: int
    code: Code
    cause: str


def too_many_pixels(number: int, limit: int) -> Loss:
    cause = f"A picture has over {limit:,} pixels. Scan at 300 dpi, or raise GISTMILL_MAX_PIXELS."
    return Loss(number, "too_large", cause)


def report(losses: Sequence[Loss], pages_read: int, name: str) -> list[Notice]:
    by_cause: dict[tuple[Code, str], list[int]] = {}
    for number, code, cause in losses:
        by_cause.setdefault((code, cause), []).append(number)
    messages = {
        (code, cause): f"{_named(numbers)} of {name} could not be read. {cause}"
        for (code, cause), numbers in by_cause.items()
    }
    if len(losses) > pages_read:
        commonest = max(by_cause, key=lambda key: len(by_cause[key]))
        raise GistmillError(commonest[0], messages[commonest])
    return [Notice(code="unreadable_page", message=message) for message in messages.values()]


def report_partial(numbers: Sequence[int], name: str) -> list[Notice]:
    if not numbers:
        return []
    message = (
        f"Some text on {_named(numbers).lower()} of {name} could not be read, since its font does "
        "not say which letters it draws. To read it as a scan, send `reader=ocr`."
    )
    return [Notice(code="unreadable_page", message=message)]


def _named(numbers: Sequence[int]) -> str:
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    ]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{'Pages' if len(numbers) > 1 else 'Page'} {ranges}"
