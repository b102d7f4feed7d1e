"""A whole file that a Word file shows as part of its body: a page, RTF, text or another DOCX."""

from collections.abc import Iterable
from email import message_from_bytes, policy

from gistmill_engine.context import Context
from gistmill_engine.readers.decoding import decode
from gistmill_engine.readers.office.package import Package, damaged
from gistmill_engine.readers.office.word_body import Body
from gistmill_engine.readers.passages import Passage


def passages_within(package: Package, part: str, name: str, context: Context) -> Iterable[Passage]:
    data = package.read(part)
    if data.startswith(b"PK"):
        inner = package.inner(data)
        return Body(
            inner, inner.main_part(), lambda p: passages_within(inner, p, name, context)
        ).passages()
    if data.lstrip().startswith(b"{\\rtf"):
        from gistmill_engine.readers.office.converted import rtf_passages

        return rtf_passages(data.lstrip(), name)
    charset = None
    if part.lower().endswith((".mht", ".mhtml")):
        page = message_from_bytes(data, policy=policy.default).get_body(("html", "plain"))
        payload = page and page.get_payload(decode=True)
        if page and isinstance(payload, bytes):
            data, charset = payload, page.get_content_charset()
    if (text := decode(data, charset) if data else "") is None:
        raise damaged(name)
    if not text.lstrip().startswith("<"):
        return map(Passage, text.split("\n"))
    from gistmill_engine.readers.web.shown import shown_passages

    return shown_passages(text, name)
