from itertools import pairwise

from gistmill_shared import captions
from gistmill_shared.schemas.documents import Block, Cue, Document


def spoken(text, seconds, speaker=None):
    blocks, cues = [Block(0, len(text), "paragraph", speaker)], [Cue(0, len(text), 0, seconds)]
    return Document(name="a", format="vtt", read_by="test", text=text, blocks=blocks, cues=cues)


def test_a_long_cue_is_cut_into_short_ones_that_do_not_overlap():
    cues = captions.vtt(spoken("word " * 200, 100)).strip().split("\n\n")[1:]
    times = [[float(t[3:5]) * 60 + float(t[6:]) for t in cue[:29].split(" --> ")] for cue in cues]
    assert all(0 < end - start <= captions.MAX_SECONDS for start, end in times)
    assert all(before[1] <= after[0] for before, after in pairwise(times))
    assert all(len(cue.splitlines()) <= 3 for cue in cues)
    assert sum(cue.count("word") for cue in cues) == 200


def test_markup_in_speech_stays_text():
    document = spoken("Write <b> --> {\\an8} & go", 3, "A<na")
    assert "<v A&lt;na>Write &lt;b&gt; --&gt; {\\an8} &amp; go" in captions.vtt(document)
    assert captions.srt(document).count("-->") == 1
    assert "<b>" not in captions.srt(document)


def test_text_without_spaces_is_cut_too():
    lines = captions.srt(spoken("大坝周一启用" * 30, 20)).splitlines()
    assert max(map(len, lines)) <= captions.LINE_CHARACTERS


def test_a_speakers_name_counts_toward_the_line():
    lines = captions.srt(spoken("word " * 60, 20, "Ana Maria")).splitlines()
    assert lines[2].startswith("Ana Maria: word")
    assert max(map(len, lines)) <= captions.LINE_CHARACTERS


def test_an_interjection_does_not_cut_anothers_caption_short():
    document = spoken("The dam opened on Monday. Yeah.", 4)
    document.blocks = [Block(0, 25, speaker="Ana"), Block(26, 31, speaker="Bo")]
    document.cues = [Cue(0, 25, 0, 4), Cue(26, 31, 0.3, 0.8)]
    assert "00:00:00.000 --> 00:00:04.000\n<v Ana>The dam" in captions.vtt(document)
