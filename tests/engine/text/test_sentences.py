import pytest

from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_engine.text.analysis import analyse
from gistmill_shared.errors import GistmillError
from tests.reading import analysed


def sentences(text):
    return analysed(text, language=None).texts


@pytest.mark.parametrize(
    "expected",
    [
        ["The river dam powers\ntwo towns.", "The river dam cost\nnine million."],
        ["The river dam powers\r\ntwo towns.", "The river dam cost\r\nnine million."],
        ["See Fig. 3 and Smith et al. (2020), e.g. this one."],
        ["It is on example.com and costs 3.14 in the U.S.A. today."],
        ["»Wir zahlen bar.«", "Dann kostete es ca. 600 Euro."],
        ["Costs fell (see the table.", "Sales rose.", "Staff grew.", "Item a) is done."],
        ["Costs fell (see the table.", "Sales rose.", "Staff grew."],
        ["They met at 5 p.m. Monday to discuss ASP.NET.", "It went well."],
        ["See Pub. L. No. 3 and Smith v. Jones, 12 F. Supp. 2d 45 (9th Cir. 1999).", "It held."],
        ["Use io.TextIOWrapper or logging.Handler() with os.O_RDONLY.", "It runs on .NET too."],
        ["Sales to non-U.S. buyers rose.", "The EU-U.S. Data Privacy Framework is in MAIN.C now."],
        ["It opened.[1]", "The next one is here.[2][3]", "And so on."],
        ["We order it in May.", "Farmers said no.", "Prices fell at gate No. 5 too."],
        ["We met Ms. Okafor, Mx. Lee and Cllr. Rao in Ft. Worth.", "It took 5 ms.", "Go on."],
        ["We need plan B.", "Nobody has told J. Nobel."],
        ["Im 18. Jahrhundert gab es keinen Damm.", "Das änderte sich später."],
        [
            "Beim 3. Versuch gelang es.",
            "Er feiert sein 50. Jubiläum.",
            "Die Zahl stieg auf 40.",
            "Bauern warnen.",
        ],
        ["Der Damm ist seit 3. Mai offen.", "Der Zug hält an Gleis 3.", "Reisende warten dort."],
        ["It was tested at the Natl. dockyard.", "She runs Ops. & Maint. at the quay."],
        ["It cost 5 mill. (about half) in all.", "The pipe is 5 in. wide.", "iPhones were banned."],
        ["Great kettle.", "boils fast.", "it is quiet."],
        ["Marlow et al. [2019] measured it.", "Li et al. [3, 4] and Wu et al. [5] agree."],
        ["The '80s were good.", "Trade doubled.", "The pilots' union grew."],
        ["The ‘80s were good.", "Get 'em now.", "The pilots’ union grew."],
        ['A 5" pipe burst.', "Trade stopped.", 'A 6" pipe came.'],
        ["Do three things.", "1. Open the gate at www.Dam.org first.", "It was 1999.", "Go on."],
        ["बाँध सोमवार को खुला।", "किसान बहुत खुश हैं।"],
        ["डॉ. पाटील शाळेत आले होते.", "श्री. पवार यांनी त्यांचे स्वागत केले."],
        ["افتتح السد يوم الاثنين.", "هل فرح المزارعون؟", "انخفضت الأسعار."],
    ],
)
def test_sentences_are_whole(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["The dam opened.", "Farmers cheered.", "Prices fell."],
        ["The dam is in the UK.", "A farmer cheered.", "McCain came too."],
        ["大坝周一启用。", "农民很高兴。", "电价下降了。"],
        ["ダムが完成した。", "農家は喜んだ。"],
    ],
)
def test_sentences_need_no_space_between_them(expected):
    assert sentences("".join(expected)) == expected


def test_a_long_quotation_is_split():
    said = [f"Gate number {number} was repaired during the winter." for number in range(30)]
    assert len(sentences(f"She said: “{' '.join(said)}”")) == 30


def test_a_paragraph_longer_than_the_splitters_window_loses_nothing():
    expected = [f"Dr. Kamau checked gate {number} twice." for number in range(1500)]
    assert sentences(" ".join(expected)) == expected


def test_unpunctuated_text_comes_in_sentence_sized_pieces():
    text = " ".join(f"so we opened gate {number} and water came through" for number in range(700))
    pieces = sentences(text)
    assert " ".join(pieces) == text
    assert all(4 <= len(piece.split()) <= 45 for piece in pieces)


def test_text_without_spaces_or_stops_is_cut_too():
    assert max(map(len, sentences("大坝周一启用农民很高兴" * 300))) <= 200


def test_unpunctuated_speech_is_cut_at_its_pauses():
    phrases = [" ".join([f"word{n}"] * size) for n, size in enumerate((12, 25, 17, 28, 14))]
    spoken, clock = [], 0.0
    for phrase in phrases:
        for word in phrase.split():
            spoken.append(Spoken(f" {word}", clock, clock + 0.3))
            clock += 0.3
        clock += 0.6
    builder = DocumentBuilder()
    builder.add_spoken(spoken)
    assert analyse([builder.build(name="talk", format="wav", read_by="vosk")]).texts == phrases


def test_headings_are_candidates_only_when_nothing_else_is():
    assert sentences("# Dams\n\nThe dam opened.\n\n***\n\n😀") == ["The dam opened."]
    assert sentences("# Dams\n\n## Rivers") == ["Dams", "Rivers"]


def test_too_many_sentences_are_refused(monkeypatch):
    monkeypatch.setattr("gistmill_engine.text.analysis.MOST_SENTENCES", 2)
    assert len(sentences("It opened. It works.")) == 2
    with pytest.raises(GistmillError, match="over 2 sentences"):
        sentences("It opened. It works. It pays.")
