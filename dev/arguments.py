"""The command lines of training and benchmarks, which all start with the data folder."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path


def _folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise ArgumentTypeError(f"there is no folder {name}")
    return Path(name)


def data_parser() -> ArgumentParser:
    """Its help is the running module's docstring."""
    parser = ArgumentParser(
        description=sys.modules["__main__"].__doc__, formatter_class=RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA_DIR", type=_folder, help="see docs/benchmarks.md")
    return parser


def data_folder() -> Path:
    return Path(data_parser().parse_args().data)


def run_parts(
    *usual: Callable[[Path], None], extra: tuple[Callable[[Path], None], ...] = ()
) -> None:
    """Call the functions that are named after the data folder, or else the usual ones."""
    parts = {part.__name__: part for part in (*usual, *extra)}
    parser = data_parser()
    # Python 3.11 refuses an empty list where there are `choices`.
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    asked = parser.parse_args()
    if not parts.keys() >= set(asked.parts):
        parser.error(f"choose from {', '.join(parts)}")
    for part in [parts[name] for name in asked.parts] or usual:
        part(asked.data)
