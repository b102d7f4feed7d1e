"""Pages that only send the browser on."""

import html
import re
from urllib.parse import urljoin, urlsplit

from gistmill_engine.context import Link, Source
from gistmill_shared.errors import GistmillError

MAX_REDIRECTS = 20
# Link shorteners answer with a tiny page that sends the browser on.
_FORWARDING_PAGE_BYTES = 2048
_REFRESH = re.compile(
    rb"""<meta(?=[^>]*http-equiv=["']?refresh)[^>]*content=["'] *\d *; *url *= *'?([^"'>]+)""",
    re.IGNORECASE,
)


def redirects_too_often(name: str) -> GistmillError:
    message = f"{name} redirects more than {MAX_REDIRECTS} times. Check the address."
    return GistmillError("fetch_failed", message)


def forwarded_to(source: Source) -> Link | None:
    link, file = source.link, source.file
    if not (link and file) or file.stat().st_size > _FORWARDING_PAGE_BYTES:
        return None
    page = file.read_bytes()
    found = _REFRESH.search(page)
    if not found or len(re.sub(rb"(?is)<script.*?</script>|<[^>]*>", b" ", page).split()) > 40:
        return None
    try:
        url = urljoin(link.url, html.unescape(found[1].decode(errors="replace")).strip())
        is_same_site = urlsplit(url)[:2] == urlsplit(link.url)[:2]
    except ValueError:
        return None
    if url == link.url:
        return None
    return Link(url, link.headers if is_same_site else {}, link.note, link.hops + 1)
