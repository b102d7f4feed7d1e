"""`auto` on what people bring from work. No sentence here is among its training texts."""

import pytest

import gistmill

CALL = """Good day, and welcome to the Harbor Pumps second quarter earnings conference call. \
Today's remarks contain forward-looking statements, which are subject to risks and uncertainties \
described in our filings. I will now hand the call to our chief executive. Thank you, and good \
morning to everyone on the line. It was a busy spring for our teams in the field. Revenue for the \
quarter was $412 million, up 9% from a year ago. Our people visited many customers. We are \
raising our full-year guidance to between $3.10 and $3.25 per share. The new plant has a fine \
view of the river. That concludes our prepared remarks, and we will now take your questions."""

CONTRACT = """This Supply Agreement is made on 1 March 2025 between Harbor Pumps Ltd (the \
"Supplier") and Delta Farms Inc. (the "Buyer").

Headings are for convenience only and do not affect the interpretation of this Agreement.

The Buyer shall pay the Supplier a fee of $40,000 per year within thirty days of each invoice.

This Agreement constitutes the entire agreement between the parties and supersedes all prior \
understandings.

The initial term of this Agreement is three years, and either party may terminate it on ninety \
days' written notice.

This Agreement may be executed in counterparts, each of which shall be deemed an original.

IN WITNESS WHEREOF, the parties have caused this Agreement to be signed by their officers."""

MEETING = """Ana: Hello, can you hear me, is my microphone working now?
Ben: Yes, we can hear you fine, and I can see your screen too.
Ana: Great, thanks everybody for joining the call this morning.
Ben: The main problem is that the billing export fails for large customers.
Ana: I looked at it for a while on the train.
Ben: We agreed to split the billing export into monthly files before the March release.
Ana: Okay, thanks everyone, see you all next week."""

NOTICE = """The Fisheries Service proposes to close the Tana River to net fishing from May to \
August to protect spawning salmon. You may submit comments by mail or through the online portal, \
and must include the docket number. All comments received will be posted without change, \
including any personal information. The closure would affect about 140 licensed vessels. For \
further information, contact the regional office by telephone."""


@pytest.mark.parametrize(
    ("text", "points"),
    [
        (CALL, ["$412 million", "guidance"]),
        (CONTRACT, ["Delta Farms", "$40,000", "three years"]),
        (MEETING, ["export fails", "monthly files"]),
        (NOTICE, ["proposes to close", "140 licensed"]),
    ],
    ids=["call", "contract", "meeting", "notice"],
)
def test_the_point_is_chosen_and_boilerplate_is_not(text, points):
    summary = gistmill.summarize(text, sentences=len(points)).summary
    assert [point for point in points if point not in summary] == []


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_an_item_never_comes_without_the_line_that_limits_it(count):
    text = (
        "Our offices are by the river.\n\nYou may not:\n\n"
        "- Sell the software or the data to any third party for a fee.\n"
        "- Use the software to build a competing data service.\n\nWe like our work."
    )
    found = gistmill.summarize(text, sentences=count)
    assert len(found.sentences) == count
    assert "software" not in found.summary or "You may not:" in found.summary
    assert count < 4 or "software" in found.summary


def test_a_quoted_sentence_is_taken_from_where_it_was_first_said():
    said = "We propose to move the release of the billing service to 14 March."
    text = f"Hi all,\n\n{said}\n\nOn Monday, Ana wrote:\n> {said}\n\nThat suits the billing team."
    [first] = [each for each in gistmill.summarize(text).sentences if said in each.text]
    assert first.start == text.index(said)


def mail(sender, day, body):
    return f"From: {sender} <a@example.com>\nDate: {day} Mar 2025 09:00 +0000\n\n{body}\n\n"


PLAN = mail(
    "Organizer",
    3,
    "The plan is to hold the product training on Thursday 20 March at the Station Hotel. "
    "The course covers the new pumps and their software. Twelve engineers have signed up.",
)


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    "revision",
    [
        "Let's do the training on Wednesday 2 April at the factory.",
        "Change of plan. Everyone can follow the training online from their own desks.",
    ],
)
def test_a_plan_gives_way_to_the_message_that_replaces_it(revision, newest_first):
    messages = [PLAN, mail("Engineer", 4, "Half of us are abroad that week.")]
    messages.append(mail("Organizer", 5, revision))
    text = "".join(messages[::-1] if newest_first else messages)
    summary = gistmill.summarize(text, sentences=2).summary
    assert revision[-30:] in summary
    assert "20 March" not in summary


def test_a_plan_stands_when_a_later_message_only_asks_about_another_day():
    text = PLAN + mail("Engineer", 4, "Could we hold the training on Friday 21 March instead?")
    assert "20 March" in gistmill.summarize(text, sentences=1).summary


def test_boilerplate_never_fills_out_a_summary_unless_a_count_asks_for_it():
    point = "The carrier has cancelled the Rotterdam sailing, so the pumps arrive on 9 May."
    text = f"Hello Ana, I hope you are well. {point} Let me know if you have any questions."
    assert gistmill.summarize(text).summary == point
    assert len(gistmill.summarize(text, sentences=3).sentences) == 3


def test_an_appendix_counts_for_less_than_the_main_text():
    sample = "The Buyer shall pay the Supplier $9,000 a month for the term of this Agreement."
    main, appended = (
        gistmill.summarize(f"{CONTRACT}\n\n# {title}\n\n{sample}", include=["scores"]).scores[-1]
        for title in ("Monthly orders", "Appendix A: monthly orders")
    )
    assert appended.score < main.score / 5


def test_a_text_says_only_once_what_it_is_about():
    text = (
        "This paper describes a method that finds leaks in dams with acoustic sensors. "
        "In this paper we present an acoustic method to detect leaks in dams. "
        "Each sensor costs $40 and runs for five years on one battery. "
        "Our study shows how sensors can find leaks in old dams. "
        "The method found nine of ten leaks a month before the inspectors did."
    )
    summary = gistmill.summarize(text, sentences=3).summary
    assert "$40" in summary
    assert "nine of ten" in summary


def test_what_cannot_stand_alone_is_left_out_unless_a_count_asks_for_it():
    points = [
        "The billing service was down for four hours on 3 March, and 900 invoices failed.",
        "The cause of the outage was an expired certificate on the payment gateway.",
        "The platform team will renew all certificates automatically from April.",
    ]
    openings = ["And then that one,", "So, um, the other thing,", "But like he said,"]
    endings = [
        "it goes over here.",
        "you know, kind of does the same.",
        "they tried it too.",
        "that is why we moved it.",
        "those were the, the older ones.",
        "it was sort of both.",
    ]
    asides = [f"{opening} {ending}" for opening in openings for ending in endings]
    text = " ".join(points + asides)
    assert gistmill.summarize(text).summary == " ".join(points)
    assert len(gistmill.summarize(text, sentences=5).sentences) == 5


def test_a_summary_ends_early_rather_than_repeat_itself_or_hang_on_a_colon():
    term = (
        "The Supplier shall deliver the pumps to the Buyer's farm within thirty days of an order."
    )
    again = "Within thirty days of each order, the pumps shall be delivered to the Buyer's farm."
    hanging = "The Buyer shall pay the Supplier the following fees for the pumps each year:"
    text = "\n\n".join([term, again, hanging])
    assert gistmill.summarize(text).summary in (term, again)
    assert len(gistmill.summarize(text, sentences=3).sentences) == 3
