"""Real speech, and the calls that tests of recordings share."""

import re
from pathlib import Path

from gistmill_engine.context import Source
from gistmill_engine.readers import speech
from gistmill_shared.schemas.options import Options

# One minute, in six sentences with long pauses between them.
ADDRESS = Path(__file__).parent / "data/columbia_address.opus"
# What is said in its first six seconds.
OPENING = "these men and women assumed great risk"
KOREAN = "안녕하세요 오늘 날씨가 정말 좋습니다 우리는 학교에 가서 공부를 합니다"


def hear(file, context, checkpoint=None, **options):
    source = Source(file.name, file=file, checkpoint=checkpoint)
    return speech.read(file, source, Options(**options), context)


def words_of(text):
    return re.findall(r"[\w']+", text.lower())
