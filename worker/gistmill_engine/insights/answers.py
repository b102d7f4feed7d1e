"""A job's questions, and for each the sentences that answer it."""

from gistmill_engine.context import Context
from gistmill_engine.finding.answering.finder import Found
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.text.hesitations import as_reported
from gistmill_engine.text.places import sentence_at
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Answer
from gistmill_shared.templates import load_template

_MOST_SENTENCES = 3
# A sentence with this chance of being the answer is in its text, even if another is likelier.
_CLOSE_SECOND = 0.35


def questions_of(options: Options, context: Context) -> list[tuple[str | None, str]]:
    """Each one's name and wording: the template's, and then the caller's own."""
    own = [(None, question) for question in options.questions]
    if not options.template:
        return [*own]
    return [*load_template(options.template, context.settings.template_dir).questions.items(), *own]


def answer(name: str | None, question: str, found: Found, passages: Passages) -> Answer:
    ranked: dict[int, float] = dict(zip(found.rows.tolist(), found.chances.tolist(), strict=True))
    best = next(iter(ranked))
    together = _with_companions(passages, best) if found.is_answered else [best]
    chances = dict.fromkeys(together[:_MOST_SENTENCES], ranked[best])
    originals = passages.analysis.originals
    for row, chance in ranked.items():
        if len(chances) < _MOST_SENTENCES and originals[row] not in originals[list(chances)]:
            chances[row] = chance
    said = sorted(row for row in chances if row in together or chances[row] >= _CLOSE_SECOND)
    is_cut = len(together) > _MOST_SENTENCES
    return Answer(
        name=name,
        question=question,
        answered=found.is_answered,
        text=_joined(passages, said) + " …" * is_cut if found.is_answered else None,
        sentences=[
            sentence_at(passages.analysis, row, chance * found.confidence)
            for row, chance in chances.items()
        ],
    )


def _with_companions(passages: Passages, row: int) -> list[int]:
    """With what it leads up to or what leads up to it, and the rest of a list that so begins.

    A plan that was later changed comes with the change.
    """
    if row in passages.revisions:
        return [row, passages.revisions[row]]
    other = passages.sequel(row)
    if other is None:
        other = passages.lead_in(row)
    if other is None:
        return [row]
    # It is the reply that answers, however well the question matches.
    rows = [other, row] if other > row and passages.is_question[row] else [row, other]
    last = max(rows)
    while abs(other - row) == 1 and len(rows) <= _MOST_SENTENCES and passages.list_goes_on(last):
        rows.append(last := last + 1)
    return rows


def _joined(passages: Passages, rows: list[int]) -> str:
    named = {passages.headers[row] for row in rows if passages.statement(row) != passages.text(row)}
    rows = [row for row in rows if row not in named]
    has_voices = len({passages.speaker(row) for row in rows}) > 1
    text = ""
    for previous, row in zip([None, *rows], rows, strict=False):
        if previous is not None:
            is_label = passages.kinds[previous] == "heading" and text[-1].isalnum()
            is_entry = passages.is_listed(previous) or passages.kinds[previous] == "aside"
            is_bare_item = is_entry and text[-1] not in ".,;:!?"
            is_apart = row > previous + 1 or passages.headers.get(previous) in named
            text += " … " if is_apart else ": " if is_label else ";" * is_bare_item + " "
        speaker = passages.speaker(row)
        if has_voices and speaker and (previous is None or speaker != passages.speaker(previous)):
            text += f"{speaker}: "
        said = passages.statement(row)
        text += as_reported(said) if passages.analysis.is_verbatim else said
    return text
