import random
from itertools import accumulate

import pytest

import gistmill
from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_engine.summary import summarize
from gistmill_shared.schemas.options import Options
from tests.samples import ARTICLE, SENTENCES

TOPICS = [
    ["river", "dam", "reservoir", "flood", "salmon", "valley", "turbine", "canal"],
    ["violin", "concert", "melody", "choir", "piano", "opera", "tenor", "orchestra"],
    ["wheat", "oven", "flour", "bread", "yeast", "dough", "crust", "bakery"],
]


def about(words, count):
    chance = random.Random(count)
    return [
        "The {} and the {} were near the {} by the {} of item{}.".format(
            *chance.sample(words, 4), chance.randrange(400)
        )
        for _ in range(count)
    ]


def built(*blocks):
    builder = DocumentBuilder()
    for text in blocks:
        builder.add(text, "paragraph" if text.endswith(".") else "heading")
    return builder.build(name="report", format="docx", read_by="test")


def recording(sentences, seconds_each):
    builder = DocumentBuilder()
    builder.add_spoken(
        Spoken(f" {sentence}", index * seconds_each, (index + 1) * seconds_each)
        for index, sentence in enumerate(sentences)
    )
    return builder.build(name="talk", format="mp3", read_by="test")


def chapters(context, *documents):
    return summarize(documents, Options(include=["chapters"]), context).chapters


@pytest.mark.parametrize(
    "counts", [(15, 31, 20), (211, 157, 202)], ids=["short", "searched coarsely"]
)
def test_a_text_is_cut_exactly_where_its_topic_shifts(counts, context):
    parts = [about(words, count) for words, count in zip(TOPICS, counts, strict=True)]
    document = built(" ".join(sentence for part in parts for sentence in part))
    found = chapters(context, document)
    starts = [0, *accumulate(len(" ".join(part)) + 1 for part in parts[:-1])]
    assert [chapter.start for chapter in found] == starts
    assert " ".join(document.text[each.start : each.end] for each in found) == document.text


def test_each_chapter_is_titled_and_summarized_from_its_own_text(context):
    parts = [about(words, 20) for words in TOPICS]
    found = chapters(context, built(*map(" ".join, parts)))
    for chapter, words, part in zip(found, TOPICS, parts, strict=True):
        assert set(chapter.title.lower().split(", ")) <= set(words)
        assert chapter.summary in part


def test_a_lone_heading_does_not_hide_the_other_topics(context):
    dams, music, bread = (" ".join(about(words, 20)) for words in TOPICS)
    document = built(dams, music, "Baking", bread)
    found = chapters(context, document)
    texts = [document.text[chapter.start : chapter.end] for chapter in found]
    assert texts == [dams, music, f"Baking\n\n{bread}"]
    assert found[2].title == "Baking"


def test_headings_make_the_chapters(context):
    first, second = " ".join(SENTENCES[:4]), " ".join(SENTENCES[4:])
    document = built("Annual report", "Power", first, "Fish", second, "Index")
    found = chapters(context, document)
    assert [chapter.title for chapter in found] == ["Power", "Fish"]
    assert document.text[found[0].start : found[0].end] == f"Annual report\n\nPower\n\n{first}"


def test_a_lone_title_does_not_hide_the_topic_shifts(context):
    document = built("Notes", *(" ".join(about(words, 20)) for words in TOPICS))
    assert len(chapters(context, document)) == 3


def test_no_chapter_spans_two_sources(context):
    found = chapters(context, built(ARTICLE), built("Heading only"), built(SENTENCES[0]))
    assert [(chapter.source, chapter.start) for chapter in found] == [(0, 0), (2, 0)]


@pytest.mark.parametrize("text", ["Dam", "?!", "It is. " * 300, "Dams leak. " * 3000], ids=range(4))
def test_a_text_with_no_shift_still_has_titled_chapters(text):
    found = gistmill.summarize(text, include=["chapters"], language="en").chapters
    assert (found[0].start, found[-1].end) == (0, len(text.rstrip()))
    assert all(chapter.title and chapter.summary for chapter in found)


def test_a_recording_gets_timed_chapters_unasked_past_twenty_minutes(context):
    sentences = [sentence for words in TOPICS for sentence in about(words, 40)]
    assert summarize([recording(sentences, 10)], Options(), context).chapters is None
    found = summarize([recording(sentences, 11)], Options(), context).chapters
    times = [(chapter.start_time, chapter.end_time) for chapter in found]
    assert times == [(0, 440), (440, 880), (880, 1320)]


def test_an_hour_on_one_topic_is_still_divided(context):
    found = chapters(context, recording(about(TOPICS[0], 360), 10))
    assert all(60 < chapter.end_time - chapter.start_time <= 600 for chapter in found)
