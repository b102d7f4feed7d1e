"""Real speech, and the calls that tests of recordings share."""

import re
from pathlib import Path

from dev.processes import ffmpeg
from gistmill_engine.context import Source
from gistmill_engine.readers import speech
from gistmill_shared.schemas.options import Options
from tests.samples import JFK

# One minute, in six sentences with long pauses between them.
ADDRESS = Path(__file__).parent / "data/columbia_address.opus"
# What is said in its first six seconds.
OPENING = "these men and women assumed great risk"
KOREAN = "안녕하세요 오늘 날씨가 정말 좋습니다 우리는 학교에 가서 공부를 합니다"


def hear(file, context, checkpoint=None, speakers="off", **options):
    source = Source(file.name, file=file, checkpoint=checkpoint)
    return speech.read(file, source, Options(speakers=speakers, **options), context)


def joined(file, *parts):
    """Each part is a file, or a file with the seconds at which to start and end."""
    inputs = [
        argument
        for part in parts
        for argument in (
            ("-i", part)
            if isinstance(part, Path)
            else ("-ss", part[1], "-to", part[2], "-i", part[0])
        )
    ]
    ffmpeg(*inputs, "-filter_complex", f"concat={len(parts)}:0:1", "-ac", 1, "-ar", 16000, file)
    return file


def conversation(file):
    """Two real voices: the first, then the second, then the first again."""
    return joined(file, (ADDRESS, 0, 5.8), (JFK, 0, 9), (ADDRESS, 20, 29.5))


def words_of(text):
    return re.findall(r"[\w']+", text.lower())
