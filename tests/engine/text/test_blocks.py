import textwrap

import pytest

from gistmill_engine.text.blocks import find_blocks

FIRST = (
    "The dam on the Tana River opened on Monday, after nine years of work. It cost Kenya about "
    "40 million dollars, said Dr. Wanjiru Kamau of the Ministry of Energy in Nairobi. Farmers "
    "expect two harvests a year - one more than they have now - from the canals that it feeds."
)
SECOND = (
    "Fishing villages downstream are less sure of it. Their catch fell by a third in 2019 and by "
    "12. That is what the Coast Fishers Union told Parliament when the plan was last debated."
)


def blocks(text):
    return [(block.kind, text[block.start : block.end]) for block in find_blocks(text)]


def turns(text):
    return [(block.speaker, text[block.start : block.end]) for block in find_blocks(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [44, 51, 60, 66, 72, 80, 100])
def test_hard_wrapped_paragraphs_are_whole_at_any_width(width, newline):
    text = "\n\n".join(textwrap.fill(part, width) for part in (FIRST, SECOND))
    found = blocks(text.replace("\n", newline))
    assert [(kind, " ".join(part.split())) for kind, part in found] == [
        ("paragraph", FIRST),
        ("paragraph", SECOND),
    ]


def test_one_line_break_parts_paragraphs_that_are_not_wrapped():
    assert blocks(f"{FIRST}\n{SECOND}") == [("paragraph", FIRST), ("paragraph", SECOND)]


def test_headings_and_bullets_stand_alone():
    bullets = "- cheaper power\n• more water\n2) fewer fish"
    text = f"Tana dam opens\n{FIRST}\nWhat changes\n{bullets}\n{SECOND}"
    assert blocks(text) == [
        ("heading", "Tana dam opens"),
        ("paragraph", FIRST),
        ("heading", "What changes"),
        ("item", "cheaper power"),
        ("item", "more water"),
        ("item", "fewer fish"),
        ("paragraph", SECOND),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Order the turbines", "Pour the spillway", "Hire forty guards", "Open the gates"],
        ["sand", "steel bars", "cement"],
    ],
)
def test_a_list_without_bullets_is_not_run_together(lines):
    assert [text for kind, text in blocks("\n".join(lines)) if kind != "heading"] == lines


def test_markdown_marks_lie_between_blocks():
    text = f"# Dam\n\n{FIRST}\n\nCosts\n-----\n\n| a | b |\n\n```sh\nmake run\n```\n\n{SECOND}"
    prose = [block for block in blocks(text) if block[0] != "aside"]
    assert prose == [
        ("heading", "Dam"),
        ("paragraph", FIRST),
        ("heading", "Costs"),
        ("paragraph", SECOND),
    ]


def test_a_statute_loses_its_numbering_and_run_in_headings():
    text = "SEC. 2. GRANTS.\n(a) In General.--The Secretary shall make grants to States."
    assert blocks(text) == [
        ("heading", "SEC. 2. GRANTS."),
        ("item", "The Secretary shall make grants to States."),
    ]


@pytest.mark.parametrize("label", ["{}: ", "[00:01:02] {}: ", "{} (1:02): ", "**{}:** ", "{}:\n"])
def test_speakers_are_kept_apart_from_what_they_say(label):
    said = [("Ana", "The gates are stuck."), ("Dr. Bo Li", "Since when?"), ("Ana", "since noon")]
    assert turns("\n".join(label.format(name) + words for name, words in said)) == said


def test_a_speaker_holds_the_floor_until_the_next():
    text = "Ana: The gates are stuck.\nBoth of them.\nBo: Since when?\nAna: Since noon."
    assert [speaker for speaker, _ in turns(text)] == ["Ana", "Ana", "Bo", "Ana"]


def test_labels_in_prose_are_not_speakers():
    text = f"Note: it rained.\n{FIRST}\nNote: it stopped.\nThe result was clear: it works."
    assert turns(text) == [(None, line) for line in text.split("\n")]


@pytest.mark.parametrize("divider", ["~~~", "```", "* * *"])
def test_a_divider_hides_nothing_after_it(divider):
    assert blocks(f"{FIRST}\n\n{divider}\n\n{SECOND}")[-1] == ("paragraph", SECOND)


def test_a_narrow_wrap_before_a_name_is_still_a_wrap():
    text = "The dam was built by\nKenya Power. It opened in\nMay. The river dam powers\n"
    text += "Nairobi and Mombasa. It cost\n9 million."
    assert blocks(text) == [("paragraph", text)]


def test_remarks_of_a_line_each_are_neither_joined_nor_headings():
    lines = [
        "Great kettle, boils fast and it is quiet too",
        "The lid broke in a week, and the handle too",
        "Looks good on the counter, but it leaks a bit",
        "I love it.",
    ]
    assert blocks("\n".join(lines)) == [("paragraph", line) for line in lines]


def test_the_labels_of_minutes_are_not_speakers():
    text = "Present: A. Khan\nApologies: E. Ross\nThe pipe burst.\nAction: mend it.\nAction: pay."
    assert {speaker for speaker, _ in turns(text)} == {None}


@pytest.mark.parametrize("label", ["({}) ", "[{}] ", "[10:02] <{}> ", "<v {}>", "({})\xa0"])
def test_a_name_in_brackets_opens_a_turn(label):
    said = [("PERSON1", "The gates are stuck."), ("Bo Li", "Since when?"), ("PERSON1", "Noon")]
    assert turns("\n".join(label.format(name) + words for name, words in said)) == said


def test_short_remarks_are_speech_and_events_are_not():
    text = (
        "(ANA) The gates are stuck. <laugh/>\nBoth Gates\n[BO] has seen them.\n<other_noise/>\n"
        "(BO) <cough/> Since when?\n(ANA) Since noon."
    )
    assert blocks(text) == [
        ("paragraph", line)
        for line in (
            "The gates are stuck.|Both Gates|[BO] has seen them.|Since when?|Since noon.".split("|")
        )
    ]
    assert [speaker for speaker, _ in turns(text)] == ["ANA", "ANA", "ANA", "BO", "ANA"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "note",
    [
        "The group agreed to mend the gates in May.",
        "Action: we order two hinges.",
        "Ana will order two hinges.",
        "Next steps\n\nWe order two hinges.",
    ],
)
def test_a_note_takers_paragraph_is_nobodys(gap, note):
    said = ["Bo: Hello.", "Ana: The gates are stuck.", "Bo: Since when?", "Ana: Since noon."]
    assert turns(f"{gap.join(said)}\n\n{note}")[-1][0] is None


def test_a_turn_may_run_to_a_second_paragraph():
    text = "Ana: The gates are stuck.\n\nI saw them.\n\nBo: Since when?\n\nAna: Since noon."
    assert [speaker for speaker, _ in turns(text)] == ["Ana", "Ana", "Bo", "Ana"]


@pytest.mark.parametrize(
    "labels",
    [
        ["Name: A. Khan", "Address: Dam Road", "Name: E. Ross", "Address: Mill Lane"],
        ["(ii) It pays.", "(iii) It reports.", "(ii) It builds.", "(iii) It mends."],
        ["(Laughter) So it leaks.", "(Applause) Thanks.", "(Laughter) It does."],
    ],
)
def test_forms_numbering_and_sounds_are_not_speakers(labels):
    text = "\n\n".join([FIRST, SECOND] * 8 + labels)
    assert {speaker for speaker, _ in turns(text)} == {None}


@pytest.mark.parametrize(("between", "times"), [("\n", 3), ("\r\n", 3), ("\n\n", 30)])
def test_text_cut_up_into_a_word_a_line_is_one_paragraph(between, times):
    text = between.join(FIRST.split() * times) + between
    assert blocks(text) == [("paragraph", text.strip())]
