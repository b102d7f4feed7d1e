"""Slack's export, as one day's JSON or the whole zip; and the zip that WhatsApp makes."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar
from zipfile import is_zipfile

from pydantic import BaseModel, Field

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.chat_stamps import is_chat
from gistmill_engine.readers.decoding import decode, text_of
from gistmill_engine.readers.detection import CHAT_PART, not_a_document
from gistmill_engine.readers.mail import whatsapp
from gistmill_engine.readers.office.package import opened
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

# Other subtypes tell of joining, leaving, renaming and the like.
_SAID = (None, "bot_message", "file_share", "me_message", "thread_broadcast")
_REFERENCE = lazy(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_EMPHASIS = lazy(r"(?<!\S)([*_`])(?=\S)([^*_`\n]+)\1(?!\w)")
_STRUCK = lazy(r"(?<!\S)~(?=\S)[^~\n]+(?<=\S)~(?!\w)")
_EMOJI = lazy(r"(?<![\w:])(?::(?:[a-z+-][\w+-]*|100):)+(?![\w:])")
_BULLET = lazy(r"\s*[•◦*-]\s+")

Model = TypeVar("Model", bound=BaseModel)


class _Profile(BaseModel):
    real_name: str | None = None
    name: str | None = None


class _User(_Profile):
    id: str
    profile: _Profile = _Profile()


class _Post(BaseModel):
    ts: float = Field(0, ge=0, lt=1e11)
    thread_ts: float | None = None
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    if not is_zipfile(file):
        posts = _parsed(_Post, text_of(file, source), source.name)
        return _slack({"": posts}, [], source.name, context)
    channels, users = defaultdict[str, list[_Post]](list), []
    with opened(file, source.name, context) as package:
        parts = [part for part in package.names() if CHAT_PART.search(part)]
        package.check_parts(parts)
        for part in parts:
            text = decode(b"".join(package.chunks(part))) or ""
            if part.endswith(".txt"):
                if not is_chat(text[:3000]):
                    raise not_a_document(source.name)
                return whatsapp.read_chat(text, source.name, "whatsapp")
            if part.endswith("users.json"):
                users = _parsed(_User, text, source.name)
            else:
                channels[Path(part).parent.name] += _parsed(_Post, text, source.name)
    return _slack(channels, users, source.name, context)


def _parsed(kind: type[Model], text: str, name: str) -> list[Model]:
    try:
        found = json.loads(text)
        # Slack's API puts the same list under a name.
        listed = found.get("messages") if isinstance(found, dict) else found
        if not isinstance(listed, list):
            raise ValueError("Not a list")
        return [kind.model_validate(each) for each in listed]
    except (ValueError, RecursionError) as error:
        message = f"{name} is not a whole export from Slack. Export it again."
        raise GistmillError("corrupt_file", message) from error


def _slack(
    channels: Mapping[str, Sequence[_Post]], users: Sequence[_User], name: str, context: Context
) -> Document:
    names = {
        post.user: post.user_profile.real_name or post.user_profile.name
        for posts in channels.values()
        for post in posts
        if post.user_profile
    }
    names |= {user.id: user.profile.real_name or user.real_name or user.name for user in users}
    builder = DocumentBuilder()
    for channel, posts in sorted(channels.items()):
        if len(channels) > 1:
            builder.add(f"#{channel}", "heading", level=1)
        # A reply stays with its thread.
        for post in sorted(posts, key=lambda post: (post.thread_ts or post.ts, post.ts)):
            if post.subtype in _SAID and post.text:
                builder.start_part(datetime.fromtimestamp(int(post.ts), UTC).isoformat())
                _add(builder, post.text, names.get(post.user) or post.username or post.user, names)
        limits.check_length(builder.length, name, context.settings)
    title = f"#{next(iter(channels))}" if len(channels) == 1 and "" not in channels else None
    return builder.build(name=name, format="slack", read_by="json", title=title)


def _add(
    builder: DocumentBuilder, text: str, sender: str | None, names: Mapping[str | None, str | None]
) -> None:
    def shown(found: re.Match[str]) -> str:
        sign, target, label = found.groups()
        if sign == "@":
            return f"@{names.get(target) or label or target}"
        return f"#{label or target}" if sign == "#" else label or f"{'@' if sign else ''}{target}"

    for index, stretch in enumerate(_REFERENCE.sub(shown, text).split("```")):
        if index % 2:
            builder.add(html.unescape(stretch), "aside", sender)
            continue
        plain = _EMOJI.sub("", _EMPHASIS.sub(r"\2", _STRUCK.sub("", stretch)))
        for line in html.unescape(plain).splitlines():
            if bullet := _BULLET.match(line):
                builder.add(line[bullet.end() :], "item", sender)
            else:
                builder.add(line, "aside" if line.startswith("> ") else "paragraph", sender)
