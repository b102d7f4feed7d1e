from email.message import EmailMessage

import pytest

import gistmill
from tests import office_files, samples
from tests.reading import read

ASKED = "Can the dredging start before the herring season opens?"
ANSWERED = "The dredger is booked for the first week of April."
DISCLAIMER = (
    "This email is confidential and intended solely for the addressee.\n"
    "If you have received it in error, please notify the sender."
)


def email(body, sender="Ben Ode <ben@example.org>", day=4, subject="Re: Dredging", **content):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "board@example.org", subject
    message["Date"] = f"{day} Mar 2025 09:00:00 +0100"
    message.set_content(body, **content)
    return message


def said(document):
    return [
        (block.speaker, " ".join(document.text[block.start : block.end].split()))
        for block in document.blocks
        if block.kind in ("paragraph", "item")
    ]


THREAD = [("Ana Ruiz", ASKED), ("Ben Ode", ANSWERED)]
INTRODUCTIONS = [
    f"On Mon, Mar 3, 2025 at 10:12 AM Ana Ruiz <ana@example.org> wrote:\n> {ASKED}",
    f"On Mon, 3 Mar 2025 at 10:12, Ana Ruiz <\nana@example.org> wrote:\n\n> {ASKED}",
    f"Le lun. 3 mars 2025 à 10:12, Ana Ruiz <ana@example.org> a écrit :\n> {ASKED}",
    f"Às 10:12 de 03/03/2025, Ana Ruiz escreveu:\n>{ASKED}\n>\n>\tThanks\n>",
    "From: Board <b@example.org> on behalf of Ana Ruiz <a@example.org <mailto:a@example.org>>"
    f"\nSent: 3 March 2025 10:12\n\nCAUTION: This email originated from outside.\n\n{ASKED}",
    f"On 3 March 2025 at 10:12, Ana Ruiz wrote: \n| {ASKED}\n|",
    f"Am 03.03.2025 um 10:12 schrieb Ana Ruiz:\n> {ASKED}",
    "-----Original Message-----\nFrom: Ana Ruiz [mailto:ana@example.org]\n"
    f"Sent: Monday, March 3, 2025 10:12 AM\nTo: Ben\nSubject: Dredging\n\n{ASKED}",
    "________________________________\nVon: Ana Ruiz <ana@example.org>\n"
    f"Gesendet: Montag, 3. März 2025 10:12\nAn: Ben\nBetreff: Dredging\n\n{ASKED}",
]


@pytest.mark.parametrize("earlier", INTRODUCTIONS)
def test_a_reply_is_read_after_the_message_that_it_quotes(earlier):
    document = read(email(f"{ANSWERED}\n\nBest regards,\nBen\n\n{earlier}\n").as_bytes())
    assert (said(document), document.title) == (THREAD, "Dredging")
    assert [part.sent_at for part in document.parts] == [
        "2025-03-03T10:12:00",
        "2025-03-04T09:00:00+01:00",
    ]


@pytest.mark.parametrize("earlier", INTRODUCTIONS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_pasted_thread_is_given_oldest_first_and_keeps_its_offsets(earlier, line_end):
    text = f"{ANSWERED}\n\n{earlier}\n".replace("\n", line_end)
    sentences = gistmill.summarize(text, percent=100).sentences
    assert [(own.speaker, text[own.start : own.end]) for own in sentences] == [
        THREAD[0],
        (None, ANSWERED),
    ]
    assert sentences[0].sent_at == "2025-03-03T10:12:00"


@pytest.mark.parametrize(
    "header",
    [
        "{} <x@example.org>\n\t\nMar {}, 2025, 10:12\u202fAM (2 days ago)\n\t\nto me, Board\n",
        "{} <x@example.org>\tMar {}, 2025 at 10:12 AM\nTo: Board <board@example.org>",
        "{}<x@example.org>\nTo: Board\nCc: Office\n{} March 2025 10:12",
    ],
)
@pytest.mark.parametrize("direction", [1, -1])
def test_a_thread_copied_from_webmail_has_its_senders(header, direction):
    shown = [f"{header.format(name, day)}\n{text}\n" for day, (name, text) in enumerate(THREAD, 3)]
    sentences = gistmill.summarize("\n".join(shown[::direction]), percent=100).sentences
    assert [(own.speaker, own.text) for own in sentences] == THREAD
    assert sentences[0].sent_at == "2025-03-03T10:12:00"


def test_one_message_out_of_turn_does_not_turn_a_thread_round():
    text = "".join(
        f"From: {name}\nDate: {day} Mar 2025 09:00 +0000\n\n{name} will come.\n\n"
        for name, day in [("Ana", 1), ("Cy", 3), ("Ben", 2), ("Di", 4)]
    )
    assert [name for name, _ in said(read(text))] == ["Ana", "Ben", "Cy", "Di"]


def test_a_quotation_in_a_page_is_its_own_senders():
    page = (
        f"<div>{ANSWERED}</div><div>On Mon, Mar 3, 2025 at 10:12 AM Ana Ruiz &lt;ana@example.org"
        f"&gt; wrote:<br></div><blockquote><div>{ASKED}</div></blockquote><p>I will tell them.</p>"
    )
    document = read(email(page, subtype="html").as_bytes())
    assert said(document) == [*THREAD, ("Ben Ode", "I will tell them.")]


def first_and_reply():
    first = email(ASKED, "Ana Ruiz <ana@example.org>", 3, "Dredging")
    return first, email(f"{ANSWERED}\n\n{INTRODUCTIONS[0]}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_mbox_is_read_oldest_first_with_each_message_once(encoding):
    box = "".join(f"From x Tue Mar 04 09:00:00 2025\n{own}\n" for own in first_and_reply()[::-1])
    document = read(box.encode(encoding))
    assert (said(document), document.format, document.title) == (THREAD, "mbox", "Dredging")


def test_a_digest_is_read_as_its_messages():
    digest = email("", "list@example.org", 5)
    for own in first_and_reply():
        digest.add_attachment(own)
    assert said(read(digest.as_bytes())) == THREAD
    plain = "".join(
        f"------------------------------\n\nMessage: {day}\nDate: {day} Mar 2025 09:00:00 +0000\n"
        f"From: {sender} <x@example.org>\nSubject: Dredging\n\n{text}\n\n"
        for day, (sender, text) in enumerate(THREAD, 1)
    )
    assert [own for own in said(read(email(plain).as_bytes())) if own[0] != "x"] == THREAD


@pytest.mark.parametrize(
    "closing",
    [
        "-- \nBen Ode\nWe keep the harbour open all year round.",
        f"Kind regards,\n\nBen Ode\nHarbour Master | Port Ltd.\n+44 20 7946 0000\n\n{DISCLAIMER}",
        "Thanks, Ben\n\nSent from my iPhone",
        "Ben\n______________________________\nboard mailing list\nhttps://example.org/board",
    ],
)
def test_what_closes_a_message_is_left_out(closing):
    assert said(read(email(f"{ANSWERED}\n\n{closing}\n").as_bytes())) == THREAD[1:]


@pytest.mark.parametrize(
    "last", ["P.S. Bring the charts", "The price is confidential, so keep it to yourself."]
)
def test_what_is_said_after_a_sign_off_is_kept(last):
    document = read(email(f"{ANSWERED}\n\nThanks!\n\n{last}\n").as_bytes())
    assert said(document) == [THREAD[1], ("Ben Ode", last)]


def test_two_people_who_say_the_same_are_both_heard():
    box = "".join(
        f"From x Tue Mar 04 09:00:00 2025\n{email(ANSWERED, sender)}\n" for sender in ("Ana", "Ben")
    )
    assert said(read(box)) == [("Ana", ANSWERED), ("Ben", ANSWERED)]


def test_attachments_are_read_and_each_sentence_says_where_it_is_from(tmp_path):
    message = email(f"Plans\n\n{ANSWERED}")
    for name, data in [
        ("dam.pdf", samples.pdf()),
        ("again.pdf", b"%PDF-1.4 cut short"),
        ("note.txt", ASKED.encode()),
    ]:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    (file := tmp_path / "mail.eml").write_bytes(message.as_bytes())
    result = gistmill.summarize(file, percent=100)
    places = [(own.attachment, own.page) for own in result.sentences]
    assert places == [
        (None, None),
        *[("dam.pdf", 1)] * 4,
        *[("dam.pdf", 2)] * 4,
        ("note.txt", None),
    ]
    assert [result.sentences[at].heading for at in (0, 1, -1)] == ["Plans", None, None]
    (warning,) = result.warnings
    assert (warning.code, "again.pdf" in warning.message) == ("unread_attachment", True)


def test_a_date_that_could_be_read_two_ways_is_given_as_written():
    earlier = f"On 03/04/2025 10:12, Ana Ruiz wrote:\n> {ASKED}"
    assert (
        read(email(f"{ANSWERED}\n\n{earlier}\n").as_bytes()).parts[0].sent_at == "03/04/2025 10:12"
    )


def test_a_memo_keeps_its_headings():
    memo = f"From: Ana Ruiz\nSubject: Dredging\n\n# Timing\n\n{ANSWERED}\n"
    (sentence,) = gistmill.summarize(memo).sentences
    assert (sentence.heading, sentence.speaker) == ("Timing", "Ana Ruiz")


def test_an_outlook_message_is_read():
    document = read(office_files.msg(f"{ANSWERED}\r\n\r\n{INTRODUCTIONS[6]}"))
    assert said(document) == [THREAD[0], (None, ANSWERED)]
    assert (document.format, document.title) == ("msg", "Dredging")


def test_a_table_after_wrote_is_no_quotation():
    table = "| Week | Depth |\n|---|---|\n| 14 | 6 m |"
    document = read(email(f"{ANSWERED} The surveyor wrote:\n\n{table}\n").as_bytes())
    assert "| 14 | 6 m |" in document.text
    assert {block.speaker for block in document.blocks} == {"Ben Ode"}
