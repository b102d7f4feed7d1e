"""A thread or a chat that was pasted, or saved as plain text."""

import re
from itertools import groupby
from operator import itemgetter

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.chat_stamps import is_chat
from gistmill_engine.readers.mail import threads, whatsapp
from gistmill_engine.readers.mail.threads import Message
from gistmill_shared.schemas.documents import Document, Part

_ANSWER_PREFIX = lazy(r"^(?:(?:re|fwd?|aw|wg|tr|sv|rv|回复|答复|转发) ?[:：]\s*)+", re.IGNORECASE)


def read_conversation(text: str, name: str, format: str, head: int) -> Document | None:
    """None unless a message is introduced within `head` characters. The text is kept as it is."""
    if is_chat(text[:head]):
        return whatsapp.read_chat(text, name, format if format == "text" else "whatsapp")
    first, *rest = threads.split(text[:head])
    if not (rest or any(quoted.sender for quoted in first.quotes)):
        return None
    split = threads.split(text)
    messages = threads.oldest_first(split)
    threads.find_what_is_new(messages)
    if not any(block.kind != "aside" for message in messages for block in message.blocks):
        return None
    title = title_of(next((message.subject for message in messages if message.subject), ""))
    if format != "text":
        builder = DocumentBuilder()
        for message in messages:
            add_message(builder, message)
        return builder.build(name=name, format=format, read_by="text", title=title)
    placed = sorted((block, rank) for rank, own in enumerate(messages) for block in own.blocks)
    parts = [
        Part(next(run)[0].start, messages[rank].sent_at, rank=rank)
        for rank, run in groupby(placed, itemgetter(1))
    ]
    blocks = [block for block, _ in placed]
    return Document(
        name=name, format=format, read_by="text", text=text, blocks=blocks, parts=parts, title=title
    )


def add_message(builder: DocumentBuilder, message: Message) -> None:
    if message.blocks:
        builder.start_part(message.sent_at)
        for block in message.blocks:
            builder.add(message.words_of(block), block.kind, block.speaker)


def title_of(subject: str) -> str | None:
    return _ANSWER_PREFIX.sub("", subject).strip() or None
