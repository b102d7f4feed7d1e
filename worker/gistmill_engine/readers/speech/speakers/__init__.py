"""Who speaks when. The embeddings of voices exist only while this runs, and only in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.media.audio import SAMPLE_RATE, Samples, Sound
from gistmill_engine.models.allocator import reusing_memory
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.speakers.attribution import attribute, seconds_spoken
from gistmill_engine.readers.speech.speakers.channels import is_call, right_shares
from gistmill_engine.readers.speech.speakers.clustering import speaker_chances
from gistmill_engine.readers.speech.speakers.networks import CHUNK_SECONDS, Networks
from gistmill_engine.readers.speech.speakers.pieces import Piece, find_pieces
from gistmill_shared.errors import GistmillError

# Against this, what the voices say only chooses among those on a word's channel.
_CHANNEL_WEIGHT = 3


def find_speakers(
    words: Sequence[Spoken],
    sound: Sound,
    count: int | None,
    context: Context,
    progress: Callable[[float], None],
) -> list[str]:
    """Each word's speaker. Raises `missing_model` if that takes a model that cannot be had."""
    numbers = [0] * len(words)
    if count != 1:
        numbers = attribute(words, _evidence(words, sound, count, context, progress))
    order = {number: place for place, number in enumerate(dict.fromkeys(numbers), 1)}
    return [f"Speaker {order[number]}" for number in numbers]


def _evidence(
    words: Sequence[Spoken],
    sound: Sound,
    count: int | None,
    context: Context,
    progress: Callable[[float], None],
) -> Scores:
    """A row for each word and a column for each speaker, in seconds."""
    levels = sound.levels()
    right = right_shares([word[1:] for word in words], levels)
    seconds = np.array([word.end_time - word.start_time for word in words])
    if (count or 2) != 2 or not is_call(right, seconds):
        pieces = _pieces(words, sound, context, progress)
        return seconds_spoken(words, pieces, speaker_chances(pieces, count))
    on_side: Scores = _CHANNEL_WEIGHT * seconds[:, None] * np.c_[1 - right, right]
    if count:
        return on_side
    try:
        pieces = _pieces(words, sound, context, progress)
    except GistmillError as error:
        if error.code != "missing_model":
            raise
        return on_side
    # One end of a call may be a room of people.
    sides = right_shares([piece[:2] for piece in pieces], levels).round()
    columns = []
    for side in (0, 1):
        own = [piece for piece, each in zip(pieces, sides, strict=True) if each == side]
        columns.append(seconds_spoken(words, own, speaker_chances(own, None)) + on_side[:, [side]])
    return np.hstack(columns)


def _pieces(
    words: Sequence[Spoken], sound: Sound, context: Context, progress: Callable[[float], None]
) -> list[Piece]:
    networks, cores = Networks(context), context.settings.cores
    with_words = {int(time // CHUNK_SECONDS) for word in words for time in word[1:]}
    pieces: list[Piece] = []
    pending: deque[Future[list[Piece]]] = deque()
    with (
        reusing_memory(context),
        closing(sound.chunks()) as chunks,
        ThreadPoolExecutor(cores) as pool,
    ):
        for number, chunk in enumerate(_in_lengths_of(CHUNK_SECONDS * SAMPLE_RATE, chunks)):
            if number in with_words:
                pending.append(pool.submit(find_pieces, chunk, number, networks))
            if len(pending) > cores:
                pieces += pending.popleft().result()
            progress(min(number * CHUNK_SECONDS / (words[-1].end_time or 1), 1))
    return pieces + [piece for work in pending for piece in work.result()]


def _in_lengths_of(length: int, chunks: Iterable[Samples]) -> Iterator[Samples]:
    held = np.zeros(0, np.float32)
    for chunk in chunks:
        held = np.concatenate([held, chunk])
        while len(held) >= length:
            yield held[:length]
            held = held[length:]
    yield held
