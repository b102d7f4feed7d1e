import pytest

from gistmill import GistmillError
from gistmill_engine.insights.polarity import positivity
from gistmill_engine.insights.sentiment import sides
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.summary import summarize
from gistmill_engine.text.analysis import analyse
from gistmill_shared.schemas.options import Options
from tests.reading import documents

PRAISE = [
    "I love this kettle and would highly recommend it.",
    "The staff were wonderful and the view was fantastic.",
    "It fits perfectly and feels very comfortable.",
    "Excellent value, and a beautiful colour too.",
]
COMPLAINT = "The worst purchase ever, cheap and disappointing, so I asked for a refund."


def judge(sources, context, **options):
    return summarize(sources, Options(include=["sentiment"], **options), context)


def labels(spans):
    return ["+" if span.score > 0.5 else "-" for span in spans]


@pytest.mark.parametrize("negation", ["would not", "wouldn't", "wouldn’t", "WOULD NEVER"])
def test_negation_turns_praise_around(negation):
    assert positivity(f"I {negation} recommend it.") < 0.25
    assert positivity("I would recommend it.") > 0.5


def test_text_with_no_known_word_is_on_neither_side():
    assert positivity("") == positivity("zxqv 12") == 0.5


def test_each_source_and_summary_sentence_is_judged(context):
    result = judge(documents(PRAISE[0], COMPLAINT, PRAISE[1]), context, sentences=3)
    assert result.sentiment.label == "positive"
    assert [span.source for span in result.sentiment.sections] == [0, 1, 2]
    assert labels(result.sentiment.sections) == ["+", "-", "+"]
    assert [sentence.sentiment > 0.5 for sentence in result.sentences] == [True, False, True]


def test_one_long_complaint_does_not_outvote_many_short_compliments(context):
    rant = f"{COMPLAINT} The room was dirty, the manager was rude and nothing worked. " * 5
    sentiment = judge(documents("\n\n".join([*PRAISE, rant])), context).sentiment
    assert labels(sentiment.sections) == ["+", "+", "+", "+", "-"]
    assert sentiment.score == pytest.approx(0.8, abs=0.08)


@pytest.mark.parametrize("places", [[3], [1, 2, 3, 4]])
def test_short_reviews_that_look_like_headings_do_not_merge_the_others(context, places):
    reviews = PRAISE * 3 + [COMPLAINT] * 4
    for place in places:
        reviews[place] = f"Love It\n\n{reviews[place]}"
    sources = documents("\n\n".join(reviews))
    assert judge(sources, context).sentiment.score == pytest.approx(0.75, abs=0.05)
    assert sides(analyse(sources, "en"))[1] == 0.75


def test_headings_make_the_sections(context):
    builder = DocumentBuilder()
    for heading, paragraphs in [("Monday", PRAISE[:2]), ("Tuesday", [COMPLAINT])]:
        builder.add(heading, "heading")
        for paragraph in paragraphs:
            builder.add(paragraph)
    document = builder.build(name="diary", format="docx", read_by="test")
    sections = judge([document], context).sentiment.sections
    assert labels(sections) == ["+", "-"]
    assert document.text[sections[1].start : sections[1].end] == f"Tuesday\n\n{COMPLAINT}"


def test_the_strongest_passages_are_traceable_and_not_repeated(context):
    text = " ".join([COMPLAINT, *PRAISE, COMPLAINT])
    sentiment = judge(documents(text), context).sentiment
    assert [text[each.start : each.end] for each in sentiment.most_negative] == [COMPLAINT]
    assert len({each.text for each in sentiment.most_positive} & set(PRAISE)) == 3


def test_a_text_with_only_complaints_has_no_positive_passage(context):
    sentiment = judge(documents(COMPLAINT), context).sentiment
    assert (sentiment.label, sentiment.most_positive) == ("negative", [])


@pytest.mark.parametrize(
    "text",
    [
        "The Supplier shall not be liable for any loss or damage. Either party may terminate this "
        "Agreement if the other fails to cure a breach within thirty days.",
        "Revenue rose 12% to $4.1 billion. We are raising our guidance for the full year.",
        "The committee met on Tuesday. It heard two reports and set the date of the next meeting.",
    ],
)
def test_text_with_no_opinion_is_neutral_and_nothing_is_quoted(context, text):
    sentiment = judge(documents(text), context).sentiment
    assert sentiment.label == "neutral"
    assert sentiment.most_positive == sentiment.most_negative == []


def test_happy_reviews_yield_no_complaint(context):
    happy = [
        *PRAISE,
        "I don't think that you will be disappointed.",
        "My last one was awful. This one is wonderful, easy to use and great value. I love it!",
    ]
    sentiment = judge(documents("\n\n".join(happy)), context).sentiment
    assert (sentiment.label, sentiment.most_negative) == ("positive", [])


def test_one_happy_review_may_still_hold_a_complaint(context):
    sentiment = judge(documents(" ".join([*PRAISE, "The lid is terrible."])), context).sentiment
    assert [each.text for each in sentiment.most_negative] == ["The lid is terrible."]


def test_the_share_of_each_side_counts_reviews_not_sentences():
    rant = f"{COMPLAINT} The room was dirty and the manager was rude."
    side, positive_share = sides(analyse(documents(*PRAISE, rant), "en"))
    assert (side.tolist(), positive_share) == ([1, 1, 1, 1, -1, -1], 0.8)


def test_other_languages_are_refused(context):
    with pytest.raises(GistmillError, match="only on English") as raised:
        judge(documents("Das Zimmer war schmutzig und das Essen war kalt."), context)
    assert raised.value.code == "unsupported_language"


def test_a_source_that_could_not_be_read_has_no_vote(context):
    [read] = documents(COMPLAINT)
    unread = read.model_copy(update={"text": "", "blocks": []})
    sources = [read, *[unread] * 9]
    assert judge(sources, context).sentiment.label == "negative"
    assert sides(analyse(sources, "en"))[1] == 0
