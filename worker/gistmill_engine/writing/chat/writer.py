"""The method `written`: a model reads what was chosen, and its sentences are checked in turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from gistmill_engine.text.language import detect_language
from gistmill_engine.text.tokens import count_words
from gistmill_engine.writing.brief import SENTENCE_WORDS, Brief
from gistmill_engine.writing.chat import prompts
from gistmill_engine.writing.chat.attribution import attributed, quotation
from gistmill_engine.writing.chat.model import Model, model_for
from gistmill_engine.writing.chat.notes import notes_for, wants_them_as_they_are, with_the_rest
from gistmill_engine.writing.chat.reading import Reading, asks_for_more, worth_reading
from gistmill_engine.writing.chat.replies import opens_as_a_refusal, sentences_in
from gistmill_engine.writing.checking import Check
from gistmill_engine.writing.claims import Claim, unchanged
from gistmill_engine.writing.fitting import Tally, made_up
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.chat import ChatReply, ChatRequest
from gistmill_shared.schemas.results import Notice

# What a small model writes well at one go, and reads well for it. More is written in parts.
_PART_WORDS, _READ_FOR_A_PART, _READ_FOR_A_QUERY = 150, 600, 300
# With less to read than this for each word to write, a small window calls for more parts.
_READ_FOR_EACH_WORD = 2
_FEWEST_WORDS = 20
# The most, with instructions and no length.
_SENTENCES_ON_REQUEST = 8
# A model that has said so many things again has nothing more to say.
_MOST_REPEATS = 3
_SMALLEST_WINDOW = 512
_SHARE_OF_READING = 0.6


@dataclass
class _Part:
    request: ChatRequest
    check: Check
    sentences: list[str] = field(default_factory=list)
    # No more of it is needed.
    is_enough: bool = False


def write(brief: Brief) -> list[Claim]:
    options = brief.options
    is_plain = not (options.instructions or options.query)
    is_plain = is_plain and brief.language == brief.analysis.language
    if is_plain and brief.size < _FEWEST_WORDS:
        return unchanged(brief.analysis, brief.extract)
    notes = notes_for(brief)
    sentences = _sentences_wanted(brief, notes)
    model = model_for(brief)
    brief.context.progress("summarizing", 0)
    while (claims := _Draft(brief, notes, model, sentences).write()) is None:
        model.window //= 2
    own = " ".join(claim.text for claim in claims if not claim.fault)
    if own and brief.language != brief.analysis.language == detect_language(own):
        message = "The model did not write in `output_language`. Use a model that knows it."
        brief.warnings.append(Notice(code="not_translated", message=message))
    if is_plain and brief.has_length and (not options.words or _has_failed(brief, claims)):
        return made_up(brief, claims, partial(quotation, brief))
    if notes and not brief.has_length and wants_them_as_they_are(brief):
        return with_the_rest(claims, notes)
    return claims


def _has_failed(brief: Brief, claims: Sequence[Claim]) -> bool:
    """Whether the check has left less than half of the words that were asked for."""
    words = sum(count_words(claim.text) for claim in claims)
    return any(claim.fault for claim in claims) and 2 * words < brief.words


def _sentences_wanted(brief: Brief, notes: Sequence[Claim]) -> int:
    options, words = brief.options, brief.words
    if options.words:
        return max(round(words / SENTENCE_WORDS), 1)
    if brief.has_length or options.query:
        return len(brief.extract)
    if notes:
        return len(notes) + len(brief.extract) * asks_for_more(brief)
    least = _SENTENCES_ON_REQUEST if options.instructions else 0
    return max(len(brief.extract), min(least, brief.analysis.sentence_count // 2))


class _Draft:
    def __init__(self, brief: Brief, notes: Sequence[Claim], model: Model, sentences: int) -> None:
        self._brief, self._model = brief, model
        self._room = brief.options.words or sentences
        self._parts = [
            _Part(request, _check_of(brief, reading))
            for reading, request in _plan(brief, notes, model, sentences)
        ]
        self._claims: list[Claim] = []
        self._progress = 0.0

    def write(self) -> list[Claim] | None:
        """None if the window proved smaller than it was thought to be."""
        replies = self._model.ask([part.request for part in self._parts], self._hear)
        if any(reply.finish == "overflow" for reply in replies):
            return None
        for part, reply in zip(self._parts, replies, strict=True):
            _require_whole(part, reply)
        claims = (
            self._claims
            or [
                claim for part in self._parts for claim in map(part.check, part.sentences) if claim
            ][:1]
        )
        if not claims:
            raise _failed("wrote nothing that the text bears out")
        return claims

    def _hear(self, index: int, reply: ChatReply) -> bool:
        part = self._parts[index]
        sentences = sentences_in(reply, self._brief.language)
        is_certain = self._model.is_local or reply.finish == "stop"
        if not is_certain and sentences and not _passes(part, sentences[0]):
            # It may be reasoning, with no tag before it.
            sentences = []
        if sentences != part.sentences:
            part.sentences = sentences
            self._assemble()
            self._brief.context.show([claim.text for claim in self._claims])
        written = min(4 * len(reply.text.split()) / part.request.max_tokens, 1)
        share = _SHARE_OF_READING * reply.read + (1 - _SHARE_OF_READING) * written
        self._progress = max(self._progress, (index + share) / len(self._parts))
        self._brief.context.progress("summarizing", self._progress)
        # Only its end shows that a server's reply was neither reasoning nor withdrawn.
        return part.is_enough and (self._model.is_local or reply.finish is not None)

    def _assemble(self) -> None:
        """Each part has an even share of the length, and whatever those before it left."""
        tally, count = Tally(self._brief, 0), len(self._parts)
        for index, part in enumerate(self._parts):
            tally.room += self._room * (index + 1) // count - self._room * index // count
            part.is_enough, repeats = False, 0
            for checked in filter(None, map(part.check, part.sentences)):
                claim = self._brief.checker.following(tally.claims, checked)
                if tally.is_repeat(claim):
                    repeats += 1
                elif not tally.add(claim) and not claim.fault:
                    part.is_enough = True
                part.is_enough |= not tally.room or repeats == _MOST_REPEATS
                if part.is_enough:
                    break
            # It may also go round in circles on something that the text does not say.
            part.is_enough |= len(part.sentences) - len(set(part.sentences)) >= _MOST_REPEATS
        self._claims = tally.claims


def _plan(
    brief: Brief, notes: Sequence[Claim], model: Model, sentences: int
) -> list[tuple[Reading, ChatRequest]]:
    """What each part reads, and a request for it that fits the window."""
    if model.window < _SMALLEST_WINDOW:
        raise _too_small()
    words = max(brief.words, sentences * SENTENCE_WORDS)
    # Instructions are carried out once, unless the length calls for more.
    count = math.ceil(brief.words / _PART_WORDS)
    each = _READ_FOR_A_QUERY if brief.options.query else _READ_FOR_A_PART
    while True:
        parts = worth_reading(brief, notes, each, count)
        task = prompts.summary_task(brief, math.ceil(sentences / len(parts)))
        requests = [
            prompts.request(brief, own, task, words // len(parts), model.window) for own in parts
        ]
        excess = -min(map(model.spare, requests))
        if excess <= 0:
            return list(zip(parts, requests, strict=True))
        rows = [row for own in parts for row in own.rows]
        if not rows and count < len(notes):
            count += 1
            continue
        if len(rows) <= len(parts) or each == 1:
            raise _too_small()
        longest = max(model.tokens(request.prompt) for request in requests)
        read = min(each, brief.analysis.words[rows].sum() / count)
        each = max(int(read * min(1 - excess / longest, 0.95)), 1)
        count = max(count, min(math.ceil(_READ_FOR_EACH_WORD * words / each), sentences))


def _check_of(brief: Brief, reading: Reading) -> Check:
    told = [brief.options.query, brief.options.instructions, *(own.text for own in reading.notes)]
    check = brief.checker.against(reading.evidence, asked=" ".join(filter(None, told)))
    return partial(attributed, brief, reading, check)


def _passes(part: _Part, sentence: str) -> bool:
    claim = part.check(sentence)
    return bool(claim and not claim.fault)


def _require_whole(part: _Part, reply: ChatReply) -> None:
    if reply.finish == "length":
        raise _failed("ran out of room before it had finished, twice")
    is_sound = any(_passes(part, sentence) for sentence in part.sentences)
    if reply.finish == "refusal" or (opens_as_a_refusal(reply) and not is_sound):
        raise _failed("refused to summarize this text")
    if not part.sentences:
        raise _failed("gave an empty answer")


def _failed(cause: str) -> GistmillError:
    return GistmillError(
        "model_failed", f"The language model {cause}. Try another model, or use `auto`."
    )


def _too_small() -> GistmillError:
    return GistmillError(
        "model_failed",
        "The language model's window is too small for this. Load it with 4,096 tokens or more, "
        "and set GISTMILL_LLM_CONTEXT to match.",
    )
