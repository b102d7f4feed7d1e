import pytest

from tests.reading import documents, read, refusal, texts, turns

SRT = """\
1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>The dam opened</i>
on Monday &amp; cost

2
00:00:03,000 --> 00:00:04,500
<font color="red">nine million in</font>
2024

3
01:00:00,000 --> 01:00:02,000
[door slams] Farmers cheered.
"""


def vtt(*captions):
    """One caption a second."""
    cues = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{text}\n" for n, text in enumerate(captions))
    return "WEBVTT\n\n" + "\n".join(cues)


@pytest.mark.parametrize(
    "content",
    [
        SRT,
        SRT.replace("\n", "\r\n").encode("utf-16"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n\n", "\n\n\n\n"),
        SRT.replace("\n", " \n"),
        SRT.replace(",", ".").replace(" --> ", "-->"),
        "Dam film, English\n\n" + SRT.rstrip(),
        "\n\n".join(reversed(SRT.strip().split("\n\n"))),
    ],
    ids=["clean", "utf-16", "tight", "loose", "spaces", "dots", "title", "unordered"],
)
def test_captions_become_timed_text_without_markup(content):
    document = read(content)
    first = "The dam opened on Monday & cost nine million in 2024"
    assert texts(document) == [first, "Farmers cheered."]
    assert [cue[2:] for cue in document.cues] == [(1, 3), (3, 4.5), (3600, 3602)]
    assert document.duration == 3602


def test_ids_notes_and_styles_are_not_speech():
    content = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "62357a1d/15-0\n00:01.000 --> 00:02.000 align:start\n<v Ana Silva>The dam\nopened</v>\n\n"
        "NOTE check\nthis name\n\n"
        "62357a1d/15-1\n00:02.000 --> 00:03.000\n<v.loud Ana Silva>on Monday.</v>\n\n"
        "intro\n00:03.000 --> 00:04.000\n<v Ben>Good.</v> <v Ana Silva>Yes.</v>\n\nNOTE the end\n"
    )
    expected = [("Ana Silva", "The dam opened on Monday."), ("Ben", "Good."), ("Ana Silva", "Yes.")]
    assert turns(read(content)) == expected


@pytest.mark.parametrize(
    "captions",
    [
        [" \nthe dam<00:00.500><c> opened</c>", "the dam opened\n ", "the dam opened\non monday"],
        ["the dam", "the dam\nopened on", "opened on\nmonday"],
        ["the", "the dam", "the dam opened", "the dam opened on", "dam opened on monday"],
    ],
    ids=["youtube", "scrolling", "growing"],
)
def test_rolling_captions_give_each_word_once(captions):
    assert read(vtt(*captions)).text == "the dam opened on monday"


def test_what_is_really_said_twice_is_kept():
    assert read(vtt("No.", "No.", "It is shut.")).text == "No. No. It is shut."


def test_word_times_show_the_pauses():
    document = read("WEBVTT\n\n00:00.000 --> 00:05.000\nit<00:00.200> opened<00:04.000> then\n")
    it, opened, then = document.cues
    assert (it.end_time, opened.start_time, then.start_time) == (0.2, 0.2, 4)
    assert opened.end_time < 1


@pytest.mark.parametrize("label", ["{}: ", "[{}] ", ">> {}: ", "- {}: ", "{}:\n"])
def test_names_before_the_text_are_speakers(label):
    ana, ben = label.format("Ana"), label.format("Dr. Ben Okafor")
    document = read(vtt(f"{ana}The dam opened", "on Monday.", "It works.", f"{ben}Good."))
    expected = [("Ana", "The dam opened on Monday. It works."), ("Dr. Ben Okafor", "Good.")]
    assert turns(document) == expected


def test_a_colon_in_speech_is_not_a_name():
    said = ["Remember: the gate is shut.", "It opens at 10:30.", "Bring a coat.", "Be on time."]
    assert turns(read(vtt(*said))) == [(None, " ".join(said))]


@pytest.mark.parametrize("sound", ["[SIGHS]", "[Chuckles]", "[Knocking]", "(DOOR SLAMS)"])
def test_a_sound_before_the_text_is_not_a_speaker(sound):
    assert turns(read(vtt(f"{sound} It is shut."))) == [(None, "It is shut.")]


def test_dashes_part_two_voices_which_share_the_time():
    document = read(vtt("- Is it open?\n- Since May.."))
    assert texts(document) == ["Is it open?", "Since May.."]
    assert [cue[2:] for cue in document.cues] == [(0, 0.5), (0.5, 1)]


@pytest.mark.parametrize("content", ["WEBVTT\n", vtt("[Music]", "(applause)", "♪ ♪")])
def test_captions_with_no_speech_have_no_text(content):
    assert refusal(content).code == "no_text"


def numbered(*said):
    return "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(said)
    )


def test_names_in_lower_case_count_where_every_caption_has_one():
    said = [("Ana", "It opened."), ("ben sample", "It cost a lot."), ("ana2", "It did.")]
    assert turns(read(numbered(*map(": ".join, said)))) == said


def test_a_subtitle_sites_credit_is_dropped():
    said = "Downloaded from the server."
    assert read(numbered(said, "Downloaded From www.example.org")).text == said


SBV = """\
0:00:01.000,0:00:03.000
The dam opened,
at last.

0:00:03.000,0:00:04.500
Farmers cheered.
"""
SUBSTATION = r"""[Script Info]
Title: The dam

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\i1}The dam opened,\Nat\hlast.
Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,Check this line.
Dialogue: 0,0:00:03.00,0:00:04.50,Default,,0,0,0,,Farmers cheered.{Is it a pun?}
Dialogue: 1,0:00:03.00,0:00:04.50,Default,,0,0,0,,Farmers cheered.{Is it a pun?}
Dialogue: 0,0:00:04.00,0:00:06.00,Sign,,0,0,0,,{\an7\p1}m 0 0 l 100 0 100 100{\p0}
"""


@pytest.mark.parametrize(("format", "content"), [("sbv", SBV), ("ass", SUBSTATION)])
def test_youtubes_and_substations_captions_are_timed_too(format, content):
    document = read(content)
    assert (document.format, document.text) == (format, "The dam opened, at last. Farmers cheered.")
    assert [cue[2:] for cue in document.cues] == [(1, 3), (3, 4.5)]


def test_a_table_with_two_columns_of_times_is_a_table():
    rows = (f"0:00:0{n}.000,0:00:0{n + 1}.000,Gate {n} is open again." for n in range(5))
    assert read("start,end,text\n" + "\n".join(rows)).format == "csv"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pasted_subtitles_are_read_as_their_file_would_be(newline):
    cues = ["<v Ana>The gates</v>", "<v Ana>are stuck.</v>", "<v Bo>Since when?</v>"]
    text = "WEBVTT\n\n" + "".join(
        f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues)
    )
    [document] = documents(text.replace("\n", newline))
    assert turns(document) == [("Ana", "The gates are stuck."), ("Bo", "Since when?")]
    assert document.cues == read(text).cues


def test_a_name_is_the_same_however_its_accent_is_stored():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Zoe\u0308>The dam\n\n"
    text += "00:02.000 --> 00:03.000\n<v Zo\xeb>opened.\n"
    assert turns(read(text)) == [("Zoë", "The dam opened.")]
