import pytest

from tests.office_files import docx, run
from tests.reading import read, turns
from tests.samples import SENTENCES

SAID = list(zip(["Ana Example", "Ben Sample"] * 2, SENTENCES, strict=False))


def from_otter(times):
    return "".join(
        f"{name}  {time}\n{text}\n\n" for (name, text), time in zip(SAID, times, strict=True)
    )


def from_teams(times):
    line = "<w:r><w:br/></w:r>"
    return docx(
        "".join(
            f"<w:p>{line}{run(f'{name}   {time}')}{line}{run(text)}</w:p>"
            for (name, text), time in zip(SAID, times, strict=True)
        )
    )


@pytest.mark.parametrize("export", [from_otter, from_teams])
def test_a_name_and_a_time_above_each_turn(export):
    document = read(export(["0:03", "0:08", "1:15", "1:02:00"]))
    assert turns(document) == SAID
    assert [cue.start_time for cue in document.cues] == [3, 8, 75, 3720]
    assert document.cues[0].end_time == 8


@pytest.mark.parametrize("export", [from_otter, from_teams])
def test_a_timetable_is_no_transcript(export):
    document = read(export(["9:00", "9:30", "10:15", "11:00"]))
    assert not document.cues
    assert "10:15" in document.text


def test_a_transcript_copied_from_youtube_loses_its_times():
    document = read("0:00\nthe dam opened on\n0:02\nmonday and it cost\n0:04\nnine million\n")
    assert document.text == "the dam opened on monday and it cost nine million"


def test_a_list_of_chapters_is_kept():
    assert (
        "Costs" in read(f"Opening\t0:00\nCosts\t2:10\nFish\t5:00\n\n{SENTENCES[0]} ", "a.txt").text
    )
