import textwrap

import pytest
from huggingface_hub import constants

import gistmill
from gistmill_engine.context import Source
from gistmill_engine.finding.answering import retrieving
from gistmill_engine.finding.answering.asking import is_english
from gistmill_engine.finding.answering.tables import headers_of
from gistmill_engine.models.encoders import Encoder
from gistmill_engine.pipeline import run
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from tests.reading import Keeping

REPORT = """# Overview

Norvik makes pumps for dairies. Our main plant stands beside the harbour in Bergen. The founder \
still chairs the board. She retires next spring.

# Market

We compete chiefly with Alfa and Grundig. Demand was steady through the winter.

The board asks that every visitor bring the following:

- A passport or a driving licence
- Boots with steel toes

| Region | Staff |
|---|---|
| Norway | 310 |
| Chile | 42 |
"""
CONTRACT = """1. Services. The Supplier shall clean the Customer's offices each night.

2. Term. This Agreement begins on 1 May 2024 and continues for two years. It then renews for \
one year at a time.

3. Payment. The Customer shall pay each invoice within 45 days.

4. Law. The laws of Ontario govern this Agreement.
"""


def result_of(context, text, **options):
    return run([Source("text", text=text)], Options(**options), context).result


@pytest.fixture
def report(tmp_path):
    (tmp_path / "report.md").write_text(REPORT)
    return tmp_path / "report.md"


def ask(source, question):
    return gistmill.summarize(source, questions=question).answers[0]


@pytest.fixture
def encoded(monkeypatch):
    texts, vectors = [], Encoder.vectors

    def noting(self, given, progress=None):
        texts.extend(given)
        return vectors(self, given, progress)

    monkeypatch.setattr(Encoder, "vectors", noting)
    return texts


def test_an_answer_need_share_no_word_with_its_question(report):
    answer = ask(report, "Who are the main rivals?")
    assert (answer.answered, answer.text) == (True, "We compete chiefly with Alfa and Grundig.")
    assert answer.sentences[0].heading == "Market"
    scores = [sentence.score for sentence in answer.sentences]
    assert (len(scores), scores) == (3, sorted(scores, reverse=True))


def test_a_question_with_no_answer_is_declined_with_the_nearest_misses(report):
    answer = ask(report, "What dividend will be paid?")
    assert (answer.answered, answer.text, len(answer.sentences)) == (False, None, 3)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("When does she retire?", "The founder still chairs the board. She retires next spring."),
        (
            "What must visitors bring?",
            "The board asks that every visitor bring the following: A passport or a driving "
            "licence; Boots with steel toes",
        ),
    ],
)
def test_a_sentence_brings_what_it_needs(report, question, text):
    assert ask(report, question).text == text


def test_a_table_row_can_answer_and_brings_the_first_row(report):
    answer = ask(report, "How many staff are in Chile?")
    assert [own.text for own in answer.sentences[:2]] == ["Chile | 42", "Region | Staff"]
    assert answer.text == "Region: Chile; Staff: 42"


def test_a_row_far_down_a_table_has_its_columns_names(tmp_path):
    rows = "".join(f"| Depot {number} | {number + 3} | 1990 |\n" for number in range(60))
    table = f"| Site | Staff | Opened |\n|---|---|---|\n{rows}| Lyon | 71 | 2004 |\n"
    (tmp_path / "sites.md").write_text(f"These are our sites.\n\n{table}")
    answer = ask(tmp_path / "sites.md", "When did Lyon open?")
    assert answer.text == "Site: Lyon; Staff: 71; Opened: 2004"
    assert not ask(tmp_path / "sites.md", "How many staff are in Tokyo?").answered


@pytest.mark.parametrize(
    "question",
    ["What was revenue in Q3 2024?", "Which quarter had the most orders?", "What was Q1's rent?"],
)
def test_a_row_that_is_only_like_the_one_asked_for_is_declined(question, tmp_path):
    rows = "| Q1 2024 | $8m | 310 |\n| Q2 2024 | $9m | 280 |\n| Q3 2023 | $7m | 150 |\n"
    table = f"| Quarter | Revenue | Orders |\n|---|---|---|\n{rows}"
    (tmp_path / "sales.md").write_text(f"Trade was brisk.\n\n{table}")
    assert not ask(tmp_path / "sales.md", question).answered
    assert "$9m" in ask(tmp_path / "sales.md", "What was revenue in Q2 2024?").text


def test_a_plan_that_was_changed_comes_with_the_change():
    chat = (
        "03/07/2023, 18:02 - Ana: I have booked the plumber for Wednesday at 10am.\n"
        "03/07/2023, 18:03 - Bo: Good, I will leave a key next door.\n"
        "04/07/2023, 08:11 - Ana: The plumber has pushed it back to Friday.\n"
    )
    assert "Friday" in ask(chat, "When is the plumber coming?").text


def test_so_does_one_that_was_changed_in_a_meeting():
    talk = (
        "Ana: We planned to uh launch the page on the tenth.\nBo: Is legal happy with it?\n"
        "Ana: Not yet.\nBo: Then let's move the launch to the twentieth instead.\n"
    )
    text = ask(talk, "When does the page launch?").text
    assert "twentieth" in text
    assert "uh" not in text


def test_a_signature_does_not_answer_who():
    mail = (
        "From: Ana <ana@example.com>\nDate: Mon, 4 Jan 2027 09:00\nSubject: Office move\n\n"
        "Hi all,\n\nWe move to the fourth floor on 18 January.\n\nThanks,\nAna\n"
    )
    assert not ask(mail, "Who pays for the move?").answered


def test_a_question_that_nobody_answered_is_no_answer():
    text = "The rent is too high. We move in September. Can you ask who pays for the dock?"
    assert "dock" not in (ask(text, "Who pays for the dock?").text or "")


def test_a_forms_first_row_is_not_taken_for_names_of_columns():
    assert headers_of(["Tenant | A bakery", "Landlord | The council"], range(2)) == {}
    assert headers_of(["Ohio | 001-359 | Yes", "Utah | 001-360 | No"], range(2)) == {}
    assert headers_of(["Item | 2024 | 2023", "Sales | 41 | 38"], range(2)) == {1: 0}


def test_a_reply_comes_before_its_question_and_says_who_gave_it():
    chat = (
        "Ana: The hall is booked.\nBo: Good. Who is bringing the projector?\nAna: I am.\n"
        "Bo: Then I will order the food.\nAna: Thank you.\nBo: See you there.\n"
    )
    answer = ask(chat, "Who is bringing the projector?")
    assert (answer.sentences[0].text, answer.sentences[0].speaker) == ("I am.", "Ana")
    assert answer.text == "Bo: Who is bringing the projector? Ana: I am."


def test_questions_leave_the_summary_as_it_was(report):
    asked = gistmill.summarize(report, questions=["Where is the plant?"])
    assert asked.model_copy(update={"answers": None}) == gistmill.summarize(report)


def test_an_answer_says_which_source_has_it(report):
    result = gistmill.summarize([report, CONTRACT], questions=["Which law applies?"])
    best = result.answers[0].sentences[0]
    assert (best.source, best.heading) == (1, "4. Law")
    assert CONTRACT[best.start : best.end] == "The laws of Ontario govern this Agreement."


def test_a_question_may_be_in_another_language_than_the_text():
    text = (
        "Der Damm wurde am Montag eröffnet. Er kostete neun Millionen Euro. Eine Kapelle spielte."
    )
    assert "neun Millionen" in ask(text, "How expensive was the dam?").sentences[0].text
    assert "45 days" in ask(CONTRACT, "भुगतान कितने दिनों में करना है?").text


@pytest.mark.parametrize("question", ["Who won?", "Is Norvik hiring?", "late fees", "Q3 EBITDA"])
def test_english_questions_do_not_need_the_larger_models(question):
    assert is_english(question, 0)


@pytest.mark.parametrize(
    "question", ["Was kostet das?", "¿Quién ganó?", "Quel est le prix ?", "谁"]
)
def test_other_questions_do(question):
    assert not is_english(question, 0)


def test_the_contract_template_finds_the_clauses():
    result = gistmill.summarize(CONTRACT, template="Contract", questions=["What is cleaned?"])
    answers = {answer.name: answer.text for answer in result.answers}
    assert "two years" in answers["term"]
    assert "renews" in answers["renewal"]
    assert "offices" in answers[None]
    missing = ("liability", "indemnity", "assignment", "confidentiality", "warranties")
    assert [answers[name] for name in missing] == [None] * len(missing)


def test_a_clause_in_capitals_is_quoted_whole_though_its_lines_are_wrapped():
    clause = (
        "IN NO EVENT SHALL EITHER PARTY BE LIABLE TO THE OTHER FOR ANY CONSEQUENTIAL, INCIDENTAL "
        "OR SPECIAL DAMAGES, INCLUDING LOST PROFITS, LOST SAVINGS OR DAMAGE TO RECORDS, WHETHER "
        "THE CLAIM IS IN CONTRACT OR IN TORT."
    )
    text = "\n\n".join(textwrap.fill(own, 60) for own in [*CONTRACT.split("\n\n"), clause])
    assert ask(text, "Is liability capped?").text == clause


def test_a_clause_that_only_shares_its_phrases_with_the_one_asked_for_is_declined():
    ending = "5. Termination. Either party may terminate this Agreement on written notice."
    assert not ask(f"{CONTRACT}\n{ending}", "Can the agreement be assigned?").answered


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[questions\n", "not TOML"),
        ("[questions]\n", "at least 1"),
        ("[questions]\nrent = 5", "questions.rent"),
        (None, "contract, earnings, paper"),
    ],
)
def test_a_template_that_cannot_be_used_says_why(content, cause, context, tmp_path):
    context.settings.template_dir = tmp_path
    if content:
        (tmp_path / "lease.toml").write_text(content)
    with pytest.raises(GistmillError, match=cause):
        result_of(context, CONTRACT, template="lease")


def test_an_operator_adds_a_template_with_a_file(context, tmp_path):
    context.settings.template_dir = tmp_path
    (tmp_path / "Lease.toml").write_text('[questions]\n"Due in" = "When must we pay?"', "utf-8-sig")
    [answer] = result_of(context, CONTRACT, template="lease").answers
    assert (answer.name, "45 days" in answer.text) == ("Due in", True)


def test_sentences_are_encoded_once_and_give_the_same_answers(context, encoded):
    keeping = Keeping(context)
    first = result_of(keeping, CONTRACT, questions=["When must we pay?"])
    assert any("Ontario" in text for text in encoded)
    encoded.clear()
    assert result_of(keeping, CONTRACT, questions=["When must we pay?"]) == first
    assert not any("Ontario" in text for text in encoded)


def test_a_long_text_is_not_encoded_whole_and_shows_progress(context, encoded, monkeypatch):
    monkeypatch.setattr(retrieving, "_SHORTLIST", 50)
    lines = [f"Crate {number % 70} was put on shelf {number // 70}." for number in range(2600)]
    lines[1900] = "The physician prescribed a week of rest."
    keeping = Keeping(context)
    result = result_of(keeping, " ".join(lines), questions=["What did the doctor advise?"] * 2)
    assert [answer.sentences[0].text for answer in result.answers] == [lines[1900]] * 2
    assert sum("shelf " in text for text in encoded) < 60
    fractions = keeping.fractions["summarizing"]
    assert (fractions, fractions[-1]) == (sorted(fractions), 1)


def test_only_long_work_leaves_the_quick_queue(context):
    result_of(context, CONTRACT, query="law")  # Installing a model is long work too.
    quick, slow = Keeping(context), Keeping(context)
    result_of(quick, CONTRACT, query="law")
    result_of(slow, CONTRACT, template="contract")
    assert (quick.is_slow, slow.is_slow) == (False, True)


def test_without_its_models_it_answers_by_words_and_asks_the_hub_once(
    context, tmp_path, web, monkeypatch
):
    monkeypatch.setattr(web.RequestHandlerClass, "do_HEAD", web.RequestHandlerClass.do_GET, False)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", web.url + "/{filename}")
    context.settings.model_dir = tmp_path / "models"
    for _ in range(2):
        result = result_of(context, CONTRACT, questions=["When are invoices paid?", "Any volcano?"])
        assert [warning.code for warning in result.warnings] == ["missing_model"]
        assert "45 days" in result.answers[0].text
        assert not result.answers[1].answered
    assert len(web.received) == 1
