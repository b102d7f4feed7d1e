import pytest

from gistmill_engine.models.encoders import load_encoder
from gistmill_engine.writing.checking import Checker
from gistmill_engine.writing.checking.foreign_facts import ForeignFacts
from tests.reading import analysed, context_with

TEXT = """The board approved the merger on Friday. Sales rose 12% in the spring, helped by a new
range of bicycles. Subject to payment of the fees, the supplier shall deliver the software to the
customer. Ana Okafor founded the firm in a garage. Maria Lopez is the head of finance. She resigned
after a dispute over bonuses. The factory in Leeds will close, and 300 people will lose their jobs.
Notice must last two months. It is preferred to wait five weeks before a dismissal.
"""
ANALYSIS = analysed(" ".join(TEXT.split()))
ROWS = range(ANALYSIS.sentence_count)


@pytest.fixture(scope="module")
def checker():
    return Checker(ANALYSIS, "en", context_with(threads=1), [])


@pytest.mark.parametrize(
    ("sentence", "row", "fault"),
    [
        ("The board did not approve the merger.", 0, "not_supported"),
        ("The board rejected the merger.", 0, "not_supported"),
        ("Sales fell 12% in the spring.", 1, "not_supported"),
        ("Sales rose 21% in the spring.", 1, "unsupported_facts"),
        ("The supplier shall deliver the software to the customer.", 2, "condition_dropped"),
        ("The supplier must deliver the software once the fees are paid.", 2, None),
        ("The board approved the merger to please its largest lender.", 0, "not_supported"),
        ("Employers must wait five weeks before a dismissal.", 8, "not_supported"),
        ("The notice has to last two months.", 7, None),
        ("Directors gave the deal their blessing.", 0, None),
        ("A plant is shutting down, which puts hundreds out of work.", 6, "unsupported_facts"),
        ("A plant is shutting down, which puts many out of work.", 6, None),
    ],
)
def test_a_sentence_is_cited_and_judged_by_its_meaning(checker, sentence, row, fault):
    claim = checker.against(ROWS)(sentence)
    assert (claim.rows[0], claim.fault) == (row, fault)
    assert claim.text == (ANALYSIS.texts[row] if fault else sentence)


RESULTS = analysed(
    "Net sales fell 6% to 930 million euros in the first half. Operating profit was 74 million "
    "euros, against 101 million a year earlier. Net debt stood at 510 million euros. We expect "
    "savings of 30 million euros a year. Chairman Ravi Keller opened a plant in Lyon. Keller said "
    "that the plant employs 420 people. The old depot will be closed in March. Omar Diaz is the "
    "treasurer."
)


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("Net sales fell 6% to 930 million euros, and net debt stood at 510 million euros.", None),
        ("Chairman Ravi Keller said that the plant in Lyon employs 420 people.", None),
        ("The article says that the old depot is due to close in March.", None),
        ("Operating profit was 510 million euros, against 101 million a year earlier.", "splice"),
        ("Net debt stood at 510 million euros in the first half.", "splice"),
        ("Omar Diaz said that the plant employs 420 people.", "splice"),
        ("The old depot was closed in March.", "plan"),
        ("Savings were 30 million euros a year.", "plan"),
    ],
)
def test_sentences_may_be_joined_but_not_spliced_and_a_plan_is_no_fact(sentence, fault):
    check = Checker(RESULTS, "en", context_with(threads=1), []).against(range(8))
    assert check(sentence).fault == (fault and "not_supported")


def test_a_name_that_the_model_never_read_is_a_guess(checker):
    sentence = "Maria Lopez resigned after a dispute over bonuses."
    assert checker.against([5])(sentence).fault == "not_supported"
    assert not checker.against([4, 5])(sentence).fault


def test_a_pronoun_must_still_mean_the_same_person(checker):
    founder, head, resigned = map(checker.against(ROWS), ANALYSIS.texts[3:6])
    assert checker.following([founder, head], resigned) == resigned
    for earlier in ([founder], []):
        mended = checker.following(earlier, resigned)
        assert (mended.text, mended.fault) == (" ".join(ANALYSIS.texts[4:6]), "unclear_reference")


def test_without_its_models_it_checks_words_and_says_so(tmp_path):
    (tmp_path / ".minilm.failed").write_text("no network")
    warnings = []
    check = Checker(ANALYSIS, "en", context_with(model_dir=tmp_path), warnings).against(ROWS)
    assert [warning.code for warning in warnings] == ["missing_model"]
    assert check("Sales rose 21% in the spring.").unsupported == ["21"]
    assert not check("The board approved the merger.").fault


@pytest.mark.parametrize(
    ("language", "sentence", "lacking"),
    [
        ("de", "Okafor zahlte in Deutschland 1.500 Euro, also 2,5 Prozent.", []),
        ("de", "Der Bürgermeister Lindqvist zahlte 15 Euro.", ["Lindqvist", "15"]),
        ("fr", "À Londres, Okafor a payé 1 500 euros sur 3,2 milliards.", []),
        ("es", "En Alemania, el señor Lindqvist pagó 3.200 millones.", ["Lindqvist"]),
        ("es", "Okafor pagó en Austria.", ["Austria"]),
        ("hi", "ओकाफ़ोर ने ४० खेतों के लिए 320 करोड़ दिए।", []),
        ("zh", "奥卡福为41个农场支付了32亿。", ["41"]),
    ],
)
def test_names_and_numbers_are_checked_in_any_language(language, sentence, lacking):
    text = "In London, Okafor paid 1,500 euros, or 2.5%, of Germany's $3.2 billion for forty farms."
    encoder = load_encoder("minilm-multilingual", context_with(threads=1))
    assert ForeignFacts(text, {"en"}, language, encoder).lacks(sentence) == lacking
