import random
from itertools import accumulate, permutations

import pytest

import gistmill
from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_engine.summary import summarize
from gistmill_shared.exports import export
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
        assert set(chapter.title.lower().split(" and ")) <= set(words)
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


def outline_of(text):
    found = gistmill.summarize(text, include=["chapters"]).chapters
    return [(depth, part.title) for chapter in found for depth, part in chapter.flattened()]


def under(*headings):
    return "\n\n".join(f"{heading}\n\n{ARTICLE.splitlines()[0]}" for heading in headings)


@pytest.mark.parametrize(
    "marks",
    [("## ", "### ", "### ", "## "), ("1 ", "1.1 ", "1.2 ", "2 ")],
    ids=["by level", "by number"],
)
def test_sections_are_nested_in_their_chapters(marks):
    titles = map("".join, zip(marks, ["Power", "Turbines", "Cables", "Fish"], strict=True))
    text = under(*titles)
    found = [(depth, title.split()[-1]) for depth, title in outline_of(text)]
    assert found == [(0, "Power"), (1, "Turbines"), (1, "Cables"), (0, "Fish")]
    result = gistmill.summarize(text, include=["chapters"])
    power = result.chapters[0]
    assert power.start < power.sections[0].start < power.sections[1].end == power.end
    assert "\n  - **" in export("md", result, lambda: None)


@pytest.mark.parametrize(
    "line", ["x = open(path)", ".. note::", "1.1.5", "Upon expiry of this", "Yeah –", "</div>"]
)
def test_code_and_scraps_are_not_titles(line, context):
    parts = [" ".join(about(words, 6)) for words in TOPICS]
    document = built("Power", parts[0], line, parts[1], "Bread", parts[2])
    assert [chapter.title for chapter in chapters(context, document)] == ["Power", "Bread"]


def test_a_heading_that_keeps_coming_is_not_a_title():
    text = under("# Power", "# Example 1", "# Fish", "# Example 2", "# Boats", "# Example 3")
    assert outline_of(text) == [(0, "Power"), (0, "Fish"), (0, "Boats")]


def test_a_long_flat_list_of_headings_is_gathered_by_topic(context):
    blocks = [
        block
        for words in TOPICS
        for first, second in permutations(words[:5], 2)
        for block in (f"{first} {second}".title(), " ".join(about(words, 4)))
    ]
    found = chapters(context, built(*blocks))
    assert [len(chapter.sections) for chapter in found] == [20, 20, 20]


def test_a_chapter_is_summarized_by_what_it_is_about_and_not_its_greeting():
    point = "The fish ladder lets salmon pass the dam on their way upriver."
    text = (
        f"# Power\n\n{SENTENCES[0]}\n\n# The fish ladder\n\nGood morning everyone, and thank you "
        f"all so much for joining us here today. {point} Work on it took most of the winter."
    )
    assert gistmill.summarize(text, include=["chapters"]).chapters[1].summary == point


def test_numbered_clauses_with_titles_are_chapters():
    titles = ["Rent", "Deposit", "Repairs", "Insurance", "Termination"]
    text = "\n\n".join(
        f"   {number}. {title}. {' '.join(about(TOPICS[number % 3], 5))}"
        for number, title in enumerate(titles, 1)
    )
    found = gistmill.summarize(text, include=["chapters"]).chapters
    assert [each.title for each in found] == [f"{n}. {title}" for n, title in enumerate(titles, 1)]


def test_a_table_of_contents_or_a_line_of_a_form_is_no_chapter():
    sections = {"Contents": "Rivers", "Status": "Final.", "Rivers": about(TOPICS[0], 5)}
    sections["Music"] = about(TOPICS[1], 5)
    text = "\n\n".join(
        f"# {title}\n\n{body if isinstance(body, str) else ' '.join(body)}"
        for title, body in sections.items()
    )
    found = gistmill.summarize(text, include=["chapters"]).chapters
    assert [(each.title, each.start == 0) for each in found] == [("Rivers", True), ("Music", False)]


def test_a_subject_that_the_speaker_announces_is_the_title(context):
    opening = "Now let's talk about the violin concert, which many of you asked for."
    talk = [*about(TOPICS[0], 60), opening, *about(TOPICS[1], 60)]
    found = chapters(context, recording(talk, 4))
    assert (found[1].title, found[1].start_time) == ("Violin concert", 240)


def test_a_talks_brief_opening_is_its_introduction(context):
    talk = [*about(TOPICS[2], 12), *about(TOPICS[0], 60), *about(TOPICS[1], 60)]
    assert chapters(context, recording(talk, 4))[0].title == "Introduction"


def test_captions_in_capitals_give_titles_and_summaries_that_do_not_shout(context):
    talk = [sentence.upper() for words in TOPICS for sentence in about(words, 40)]
    for chapter in chapters(context, recording(talk, 4)):
        assert chapter.title == chapter.title.capitalize()
        assert chapter.summary == chapter.summary.capitalize()


def test_a_numbered_list_within_a_section_opens_no_chapter():
    text = under("1 Power", "2 Fish", "3 Boats", "3.1 Locks", "1 Gates", "3.2 Ferries", "4 Costs")
    top = [title for depth, title in outline_of(text) if depth == 0]
    assert top == ["1 Power", "2 Fish", "3 Boats", "4 Costs"]


def test_a_slide_that_goes_on_is_one_chapter():
    text = under("# Power", "# Fish (1/2)", "# Fish (2/2)", "# Boats", "# Boats, cont.")
    assert outline_of(text) == [(0, "Power"), (0, "Fish"), (0, "Boats")]
