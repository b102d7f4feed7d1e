"""Searching one account's long history, in made-up words of five scripts."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from statistics import median

import numpy as np
from sqlalchemy import text

from benchmarks.measuring import cost
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.store.database import Database
from gistmill_shared.store.jobs import list_jobs
from gistmill_shared.store.search_terms import terms_of
from gistmill_shared.store.submitting import NewJob, NewSource, submit

ROUNDS = 15
_PAGE = 50
_NEW_JOBS = 500
_WORDS_IN_A_TEXT = 500
_VOCABULARY = 20_000
_LETTERS = {
    "English": "abcdefghijklmnopqrstuvwxyz",
    "Russian": "абвгдежзиклмнопрстуфхцчшыэюя",
    "Hindi": "कखगघचछजझटठडढतथदधनपफबभमयरलवशसह",
    "Arabic": "بتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "Chinese": "".join(map(chr, range(0x4E00, 0x4E00 + 3000))),
}
# Six jobs in ten are in English.
_LANGUAGES = 5 * ["English"] + list(_LETTERS)
_FIRST_JOB = 10_000_000


def _word(language: str, rank: int) -> str:
    """One of two or more letters. Rank 0 is in every text of its language."""
    letters, number, word = _LETTERS[language], rank * 7919 + 3000, ""
    while number:
        number, letter = divmod(number, len(letters))
        word += letters[letter]
    return word


@cache
def _terms(language: str) -> list[list[str]]:
    return [terms_of("bench", [_word(language, rank)]) for rank in range(_VOCABULARY)]


def _texts(count: int) -> Iterator[tuple[str, list[int]]]:
    """Each job's language, and the ranks of its words, which follow Zipf's law."""
    generator = np.random.default_rng(1)
    for number in range(count):
        ranks = (_VOCABULARY ** generator.random(_WORDS_IN_A_TEXT)).astype(int) - 1
        yield _LANGUAGES[number % len(_LANGUAGES)], np.unique(ranks).tolist()


def _queries() -> dict[str, list[tuple[str, int]]]:
    kinds = {"commonest": [0], "common": [150], "rare": [15_000], "five common": [3, 8, 20, 40, 90]}
    queries = {
        f"{language}, {kind}": [(language, rank) for rank in ranks]
        for language in _LETTERS
        for kind, ranks in kinds.items()
    }
    return queries | {
        "a word in no job": [("English", _VOCABULARY)],
        "common words that never meet": [("English", 0), ("English", 1), ("Russian", 0)],
    }


def index(database: Database, count: int) -> None:
    """Give each of the `count` jobs that are stored its entry, as the indexer would."""
    rows = (
        {
            "digest": str(number),
            "terms": " ".join(set(chain(*map(_terms(language).__getitem__, ranks)))),
        }
        for number, (language, ranks) in enumerate(_texts(count), 1)
    )
    terms = "CAST(:terms AS tsvector)" if database.is_postgresql else ":terms"
    adding = text(f"INSERT INTO search_entries (digest, terms) VALUES (:digest, {terms})")
    with database.write() as connection:
        # PostgreSQL builds an index whole in a fraction of the time.
        building = []
        if database.is_postgresql:
            definition = connection.scalar(text("SELECT pg_get_indexdef('search_index'::regclass)"))
            building = [definition]
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            connection.exec_driver_sql("DROP INDEX search_index")
        while some := list(islice(rows, 1000)):
            connection.execute(adding, some)
        pointing = (
            "UPDATE jobs SET needs_indexing = false, "
            f"search_entry = CAST(substr(id, 5) AS bigint) - {_FIRST_JOB}"
        )
        for statement in (*building, pointing):
            connection.exec_driver_sql(statement)


def search_times(database: Database, count: int) -> dict[str, tuple[int, float, float]]:
    """For each query: how many jobs have it, and the median and the longest wait for a page."""
    queries = _queries()
    holders: dict[str, list[str]] = {name: [] for name in queries}
    for number, (language, ranks) in enumerate(_texts(count), 1):
        held = set(ranks)
        for name, words in queries.items():
            if all(own == language and rank in held for own, rank in words):
                holders[name].append(f"job_00{_FIRST_JOB + number}")
    return {name: _time(database, words, holders[name]) for name, words in queries.items()}


def indexing_ms(database: Database) -> float:
    """For each new job, in a history that is already long. A search first indexes what waits."""
    contents = [" ".join(_word(own, rank) for rank in ranks) for own, ranks in _texts(_NEW_JOBS)]
    new = [NewJob(JobOptions(), [NewSource("text", len(own), text=own)]) for own in contents]
    submit(database, database.settings, "bench", new)
    return cost(partial(list_jobs, database, "bench", None, 1, None, "word")).wall_ms / _NEW_JOBS


def _time(
    database: Database, words: Sequence[tuple[str, int]], holders: Sequence[str]
) -> tuple[int, float, float]:
    query = " ".join(_word(*word) for word in words)
    search = partial(list_jobs, database, "bench", None, _PAGE, None, query)
    runs = [cost(search) for _ in range(ROUNDS)]
    found = {job.id for job in runs[0].value}
    # Other Chinese words can hold all of a query's characters and pairs, and be found as well.
    newest = {job for job in holders[-_PAGE:] if len(found) < _PAGE or job >= min(found)}
    assert found == newest or (words[0][0] == "Chinese" and found > newest), query
    waits = [run.wall_ms for run in runs]
    return len(holders), median(waits), max(waits)
