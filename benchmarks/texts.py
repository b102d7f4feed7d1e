"""Texts of a given length."""

from collections.abc import Iterable, Iterator


def cut(paragraphs: Iterable[str], words: int) -> Iterator[list[str]]:
    """The paragraphs in order, in runs of exactly `words` words. No two share a sentence."""
    run: list[str] = []
    missing = words
    for paragraph in paragraphs:
        if kept := paragraph.split()[:missing]:
            run.append(" ".join(kept))
            missing -= len(kept)
        if not missing:
            yield run
            run, missing = [], words
