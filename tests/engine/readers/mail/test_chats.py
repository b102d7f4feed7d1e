import json

import pytest

import gistmill
from tests.engine.readers.mail.test_email import said
from tests.office_files import zipped
from tests.reading import read, refusal

CHAT = [
    ("Ana Ruiz", "who has the keys"),
    ("Ben", "I do: they are in the van"),
    ("Ben", "and the map"),
]


def whatsapp(stamp):
    return (
        f"{stamp}Messages and calls are end-to-end encrypted.\n{stamp}Ana Ruiz: who has the keys\n"
        f"{stamp}Ben: <Media omitted>\n\u200e{stamp}Ben: \u200eimage omitted\n"
        f"{stamp}Ben: I do: they are in the van\nand the map <This message was edited>\n"
    )


@pytest.mark.parametrize(
    "stamp",
    [
        "23/03/2025, 14:05 - ",
        "3/23/25, 2:05\u202fPM - ",
        "23.03.25, 14:05 - ",
        "23/3/25, 2:05 p. m. - ",
        "2025-03-23, 2:05 p.m. - ",
        "[23/03/2025, 14:05:00] ",
        "[3/23/25, 2:05:00\u202fPM] ",
        "[23-03-2025 14:05:00] ",
        "2025/3/23 下午2:05 - ",
        "23.3.2025 klo 14.05 - ",
        "23.03.25, 2:05 nachm. - ",
        "[2:05 PM, 3/23/2025] ",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_whatsapp_in_each_form_as_a_file_a_zip_and_text(stamp, line_end):
    text = whatsapp(stamp).replace("\n", line_end)
    for content in (text, zipped({"_chat.txt": text, "photo.jpg": "x"})):
        document = read(content)
        assert (said(document), document.format) == (CHAT, "whatsapp")
    sentences = gistmill.summarize(text, percent=100).sentences
    assert [(own.speaker, text[own.start : own.end]) for own in sentences] == CHAT
    assert {own.sent_at for own in sentences} == {"2025-03-23T14:05:00"}


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["03/04/25", "04/04/25", "05/04/25"], "2025-04-03T09:00:00"),
        (["03/04/25", "03/05/25", "03/06/25"], "2025-03-04T09:00:00"),
        (["03/04/25"], "03/04/25, 09:00"),
    ],
)
def test_day_and_month_are_told_by_how_the_chat_runs_or_not_at_all(dates, first):
    document = read("".join(f"{date}, 09:00 - Ana: Good morning\n" for date in dates))
    assert document.parts[0].sent_at == first


@pytest.mark.parametrize(
    "added",
    ["\u200e<Diese Nachricht wurde bearbeitet.>", "\u200e<attached: 1.jpg>", "\u200eimage omitted"],
)
def test_what_whatsapp_adds_to_a_message_is_left_out_and_the_message_kept(added):
    made = '[23/03, 14:05] Ben made the group "Van: keys"'
    document = read(f"{made}\n[23/03, 14:05] Ana Ruiz: {CHAT[0][1]} {added}")
    assert (said(document), document.parts[0].sent_at) == (CHAT[:1], "23/03, 14:05")


@pytest.mark.parametrize("count", [1, 2])
def test_a_chat_that_is_pasted_after_a_space_keeps_its_first_message(count):
    text = " " + "".join(f"23/03/2025, 14:05 - {name}: {words}\n" for name, words in CHAT[:count])
    assert said(read(text)) == CHAT[:count]


def test_a_log_is_not_a_chat():
    assert read("[2025-03-23 14:05:00] ERROR: the disk is full\n").format == "txt"


def post(ts, user, text, **more):
    return {
        "type": "message",
        "ts": f"{1741000000 + ts}.000100",
        "user": user,
        "text": text,
        **more,
    }


DAY = [
    post(9, "U2", "<@U1> see <https://example.org|the *new* plan> &amp; map ~of May~ :tada:"),
    post(1, "U1", "who has the keys", user_profile={"real_name": "Ana Ruiz"}),
    post(5, "U3", "<@U3> has joined the channel", subtype="channel_join"),
    post(20, "U2", "I do\n```rm -r keys```", thread_ts="1741000001.000100"),
]


def test_slack_as_one_day_or_a_whole_export():
    def expected(ben):
        return [CHAT[0], (ben, "I do"), (ben, "@Ana Ruiz see the new plan & map")]

    day = read(json.dumps(DAY, indent=4), "2025-03-03.json")
    assert (said(day), day.parts[0].sent_at) == (expected("U2"), "2025-03-03T11:06:41+00:00")
    users = [{"id": "U2", "name": "ben", "profile": {"real_name": "Ben"}}]
    parts = {"users.json": json.dumps(users), "harbour/2025-03-03.json": json.dumps(DAY)}
    whole = read(zipped(parts))
    assert (said(whole), whole.title, whole.format) == (expected("Ben"), "#harbour", "slack")
    assert refusal(json.dumps(DAY)[:-20]).code == "corrupt_file"
