"""Outlook's .msg files."""

import struct
from email.utils import format_datetime
from pathlib import Path

from oxmsg import Message

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.mail.emails import Email, body_of, lay_out
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice

# Set on a picture that the message shows in its body.
_CONTENT_ID = 0x3712


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    data = file.read_bytes()
    try:
        message = Message.load(data)
        plain = message.body and message.body.replace("\r\n", "\n").rstrip("\0")
        files = [each for each in message.attachments if each.attached_by_value]
        email = Email(
            message.sender or "",
            format_datetime(message.sent_date) if message.sent_date else "",
            message.subject.rstrip("\0"),
            plain or body_of(None, message.html_body, source.name),
            [
                (each.file_name or "", each.file_bytes or b"")
                for each in files
                if not (
                    (each.mime_type or "").startswith("image/")
                    and each.properties.str_prop_value(_CONTENT_ID)
                )
            ],
        )
    except (OSError, OverflowError, LookupError, ValueError, struct.error) as error:
        raise GistmillError("corrupt_file", f"{source.name} is damaged. Save it again.") from error
    document = lay_out([email], source, "msg", options, context)
    if len(files) < len(message.attachments):
        left_out = f"A message inside {source.name} is left out. Save it, and send it by itself."
        document.warnings.append(Notice(code="unread_attachment", message=left_out))
    return document
