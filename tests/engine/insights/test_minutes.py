import pytest

import gistmill
from gistmill_engine.context import Source
from gistmill_engine.insights.minutes.dates import due_in
from gistmill_engine.insights.minutes.owners import People
from gistmill_engine.insights.minutes.standing import other_changes
from gistmill_engine.insights.minutes.talk import lines_of
from gistmill_engine.pipeline import run
from gistmill_engine.text.analysis import analyse
from gistmill_shared.exports import export
from gistmill_shared.schemas.options import Options
from tests.reading import documents

MEETING = """\
Priya Nair: Okay, thanks for joining. Can everyone hear me?
Tom Becker: I benchmarked both databases, and Postgres handled the load fine.
Priya Nair: Then let's go with Postgres for the event store.
Luis Ortega: Sounds good.
Priya Nair: Tom, can you write up the migration plan by Thursday?
Tom Becker: Yes, I'll have it done by then.
Priya Nair: Next, the launch. We'll launch on March 3.
Luis Ortega: Um, I'll, I'll send the screenshots to the agency tomorrow.
Tom Becker: We might want to look at a mobile app next year.
Priya Nair: We decided to keep the free tier at 5 projects.
Luis Ortega: The security audit can't start until March 5.
Priya Nair: That changes things. We're moving the launch to March 17.
Tom Becker: And the operations team won't run another Postgres cluster.
Priya Nair: Change of plan: we'll use DynamoDB instead.
Priya Nair: Luis will book the audit.
Luis Ortega: Will do.
"""


def summarized(text):
    return gistmill.summarize(text, include=["minutes"], language="en", percent=100)


def said(*turns):
    opening = ["Ana: Good morning.", "Ben: Morning.", "Cy: Hello.", "Ana: It rained.", "Ben: Yes."]
    return summarized("\n".join([*opening, *turns])).minutes


def texts(items):
    return [item.text for item in items]


def test_actions_have_their_owner_date_and_sentences():
    actions = summarized(MEETING).minutes.actions
    assert [(each.owner, each.due, each.text) for each in actions] == [
        ("Tom Becker", "Thursday", "Write up the migration plan by Thursday."),
        ("Luis Ortega", "tomorrow", "Send the screenshots to the agency tomorrow."),
        ("Luis Ortega", None, "Book the audit."),
    ]
    assert [MEETING[own.start : own.end] for own in actions[0].sentences] == [
        "Tom, can you write up the migration plan by Thursday?",
        "Yes, I'll have it done by then.",
    ]


def test_a_reversed_decision_does_not_stand():
    minutes = summarized(MEETING).minutes
    assert texts(minutes.decisions) == [
        "We decided to keep the free tier at 5 projects.",
        "We're moving the launch to March 17.",
        "The event store: Change of plan: we'll use DynamoDB instead.",
    ]
    assert len(minutes.reversed) == 2


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Let's hold the offsite in Lisbon.", "Let's hold it in Porto instead of Lisbon."),
        ("We're going with Paywise for payroll.", "We can't use Paywise, so we'll keep Sage."),
        ("We agreed to release on Friday.", "The release is postponed until next Tuesday."),
        ("We'll set the price at $12.", "Scratch that, we'll keep it at $10."),
        ("We'll start the party at 1pm.", "Change of plan, we're doing 3pm not 1pm."),
        ("We'll launch on the tenth.", "Let's move the launch to the twenty-fourth."),
        ("We decided to run the workshop in May.", "The workshop is cancelled."),
    ],
)
def test_ways_to_reverse_a_decision(first, later):
    minutes = said(f"Ana: {first}", "Ben: There is some bad news.", f"Ana: {later}")
    assert texts(minutes.reversed) == [first]
    assert [each.text.endswith(later) for each in minutes.decisions] == [True]


def test_the_items_of_an_agenda_are_no_decisions():
    minutes = said(
        "Ana: OK, first item is the outage last Tuesday.",
        "Ben: I'll add a disk alert by Wednesday.",
        "Ana: Good. Second, the pricing page. We decided to launch it in May.",
    )
    assert [each.text.endswith("in May.") for each in minutes.decisions] == [True]


@pytest.mark.parametrize(
    "pair",
    [
        ("We agreed to hire two support engineers.", "We agreed to hire one designer."),
        ("We decided to cap the offsite at $9,000.", "We'll go by train instead of flying."),
        ("We'll launch the beta on 3 May.", "We'll launch the paid plan on 20 June."),
    ],
)
def test_like_decisions_both_stand(pair):
    assert texts(said(*(f"Ana: {each}" for each in pair)).decisions) == list(pair)


@pytest.mark.parametrize(
    "turns",
    [
        ["Ana: Shall we drop the free plan?", "Ben: No, it brings in half our customers."],
        ["Ana: I move that we close the pool on Mondays.", "Ben: The motion fails."],
        ["Ana: We haven't decided on the logo yet.", "Ben: Maybe we could ask the agency."],
        ["Ana: If we go with the new office, we'll cut the travel budget.", "Ben: It is far."],
        ["Ana: Let me share my screen.", "Ben: I sent the figures yesterday."],
        ["Ana: We'll go back to Ms. Roe.", "Ana: We'll take a short break."],
        ["Ana: Ben, could you add me to the channel?", "Ben: Done."],
        ["Ana: I'm going to talk about the budget.", "Ben: Thanks, I'll buy you a coffee."],
        ["Ana: Last year we decided to keep the lease short.", "Ben: Support will get swamped."],
    ],
)
def test_what_was_refused_left_open_or_done_is_not_listed(turns):
    minutes = said(*turns)
    assert minutes.decisions == minutes.actions == []


def test_an_open_request_belongs_to_whoever_takes_it():
    (action,) = said("Ana: Can someone review my patch?", "Cy: I can do it this afternoon.").actions
    assert (action.owner, action.due) == ("Cy", "this afternoon")


def test_a_promise_with_a_pronoun_is_still_its_own_action():
    minutes = said(
        "Ana: We decided to order the pumps from Harbour Mills.",
        "Ben: I will send the signed order to them by Friday.",
    )
    assert [(each.owner, each.due) for each in minutes.actions] == [("Ben", "Friday")]


def test_a_decision_that_is_declared_is_always_listed():
    text = "We have decided to accept the higher bid, so that the ladder is ready before the run."
    assert texts(said(f"Ana: {text}").decisions) == [text]


def test_a_change_takes_its_subject_from_the_decision_that_it_replaces():
    minutes = said(
        "Ana: We've decided to hold the conference at the Grand Hotel.",
        "Ben: The Grand is full, but the Quay Centre is free.",
        "Ana: Let's go with the Quay Centre.",
    )
    assert texts(minutes.decisions) == ["The conference: Let's go with the Quay Centre."]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (
            ["Ben: The certificates have expired. They ran out today.", "Cy: I'll renew them."],
            [("Cy", None, "Re “The certificates have expired”: Renew them.")],
        ),
        (
            [
                "Ana: Ben, can you send the figures by Monday?",
                "Ben: Sorry, I can't.",
                "Cy: I will.",
            ],
            [("Cy", "Monday", "Send the figures by Monday.")],
        ),
        (["Ana: Ben, can you send the figures?", "Ben: Sorry, I can't."], []),
        (
            [
                "Ana: Ben, can you write the report by Monday?",
                "Ben: Monday is hard, I can do Friday.",
            ],
            [("Ben", "Friday", "Write the report.")],
        ),
        (
            ["Ana: Ben, can you get a quote by Monday?", "Ben: Sure, I'll ring them today."],
            [("Ben", "Monday", "Get a quote by Monday.")],
        ),
        (
            ["Ana: I'll book the hall by May 2, and Ben will print the posters."],
            [("Ana", "May 2", "Book the hall by May 2."), ("Ben", None, "Print the posters.")],
        ),
        (
            ["Ana: Ben, please send the offer. I'll file it today."],
            [
                ("Ben", None, "Send the offer."),
                ("Ana", "today", "Re “Ben, please send the offer”: File it today."),
            ],
        ),
        (
            ["Ben: Shall I write the changelog?", "Ana: Yes please."],
            [("Ben", None, "Write the changelog.")],
        ),
        (
            ["Ana: We decided to drop the old plan, I'll update the price list by Friday."],
            [("Ana", "Friday", "Update the price list by Friday.")],
        ),
        (["Ben: I'll pay the deposit on Friday.", "Ana: Ben, don't pay the deposit."], []),
        (
            ["Ana: the roof is leaking again ben can you call the builder by friday"],
            [("Ben", "friday", "Call the builder by friday.")],
        ),
    ],
)
def test_an_action_stands_alone_with_its_last_owner_and_date(turns, expected):
    assert [(each.owner, each.due, each.text) for each in said(*turns).actions] == expected


def test_a_long_meeting_lists_its_work_without_padding_and_not_its_small_talk():
    talk = [
        f"{name}: Um, the figure for week {week} was low." for week in range(110) for name in "AB"
    ]
    talk = [f"Speaker {line}" for line in talk]
    talk[60] = "Speaker A: I'll close the door."
    talk[90] = "Speaker A: I'll explain what I mean."
    talk[120] = "Speaker A: I will, uh, send the s revised, you know, budget to finance by Friday."
    actions = summarized("\n".join(talk)).minutes.actions
    assert [(each.owner, each.text) for each in actions] == [
        ("Speaker A", "Send the revised budget to finance by Friday.")
    ]


def test_a_chats_minutes_say_who_me_is_and_when_tomorrow_was(context):
    file = context.scratch() / "chat.txt"
    file.write_text(
        "14/03/2025, 09:02 - Ana: morning, the quote came in\n"
        "14/03/2025, 09:03 - Ben: good news\n"
        "14/03/2025, 09:05 - Ana: Ben can you send me the floor plan?\n"
        "15/03/2025, 08:20 - Ben: sure, I'll do it tomorrow\n"
    )
    result = run([Source("chat.txt", file=file)], Options(include=["minutes"]), context).result
    expected = "**Ben, due tomorrow**: Send me the floor plan. (said by Ana, as of 2025-03-15)"
    assert expected in export("md", result, lambda: None)


def test_a_note_takers_conclusions_are_named_by_their_heading():
    topic = "## {}\n\nThe members talked it over.\n\n### Conclusion\n\n- Approved for a year\n\n"
    notes = topic.format("1. Parking permits") + topic.format("2. Market stalls")
    assert texts(summarized(notes).minutes.decisions) == [
        "Parking permits: Approved for a year.",
        "Market stalls: Approved for a year.",
    ]


def test_an_email_thread_has_minutes():
    thread = (
        "From: Ben Okoro <ben@example.org>\nDate: Tue, 4 Mar 2025 09:00:00 +0000\n"
        "Subject: Re: Offsite\n\nSure, I'll do it.\n\n"
        "On Mon, 3 Mar 2025 at 10:00, Ana Silva <ana@example.org> wrote:\n> Hi Ben,\n>\n"
        "> We've decided to hold the offsite in Porto. Could you book the venue by Friday?\n"
    )
    minutes = summarized(thread).minutes
    assert texts(minutes.decisions) == ["We've decided to hold the offsite in Porto."]
    assert [(each.owner, each.due) for each in minutes.actions] == [("Ben Okoro", "Friday")]


def test_a_note_takers_lists_are_taken_at_their_word():
    notes = "The roof was discussed.\n\nAction items:\n\n- Sol to obtain three estimates by 4 May\n"
    (action,) = summarized(notes).minutes.actions
    assert (action.owner, action.due) == ("Sol", "4 May")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I'll send it by end of day Thursday.", "end of day Thursday"),
        ("Book the room for Friday by 3pm tomorrow.", "3pm tomorrow"),
        ("I'll do it before the 15th.", "before the 15th"),
        ("We'll set it up within two weeks.", "within two weeks"),
        ("I'll file it by the twelfth of July.", "the twelfth of July"),
        ("I'll file it by June twenty first.", "June twenty first"),
        ("I'll book a table for Friday.", None),
        ("I'll circulate Monday's notes.", None),
        ("I'll book the room for the workshop on Tuesday.", None),
        ("I'm out on Friday, so I'll send it Monday.", "Monday"),
        ("I'll ask April about the March figures.", None),
    ],
)
def test_a_due_date_is_told_from_other_dates(text, due):
    assert due_in(text) == due


@pytest.mark.parametrize(
    ("text", "owner"),
    [
        ("@ben can you post it?", "Ben Okoro"),
        ("Can you post it, Ben?", "Ben Okoro"),
        ("Dina and Ben will run the interviews.", "Dina and Ben Okoro"),
        ("Also, can you post it?", None),
        ("Someone needs to tell Ben.", None),
        ("Errors will break old clients.", None),
        ("Expect to update the draft.", None),
        ("Invoices will be sent on Monday.", None),
    ],
)
def test_an_owner_is_only_whoever_is_named_as_one(text, owner):
    assert People(["Ana", "Ben Okoro"]).named_in(text) == owner


def test_the_markdown_can_be_sent_as_it_is():
    markdown = export("md", summarized(MEETING), lambda: None)
    assert markdown.startswith("# Minutes\n\n## Decisions\n\n- We decided to keep the free tier")
    assert "- **Tom Becker, due Thursday**: Write up the migration plan by Thursday.\n" in markdown
    assert "launch on March 3" not in markdown


def test_plain_text_has_the_minutes_too():
    assert "\n\nActions:\n- Tom Becker, due Thursday: " in export("txt", summarized(MEETING), list)


def test_other_languages_are_refused():
    with pytest.raises(gistmill.GistmillError, match="only on English"):
        gistmill.summarize("Wir haben das Projekt heute beschlossen.", include=["minutes"])


@pytest.mark.parametrize("note", ["Action: ignore that.", "Decision: Correction."])
def test_a_note_that_only_takes_something_back_is_no_item(note):
    minutes = summarized(note).minutes
    assert minutes.actions == minutes.decisions == []


def test_a_log_of_cancellations_is_not_compared_in_pairs():
    log = "\n".join(f"The order for part {number} was cancelled." for number in range(1000))
    lines = lines_of(analyse(documents(log), "en"))
    assert 0 < len(other_changes(lines, [])) < len(lines) == 1000
