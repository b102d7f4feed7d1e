"""yt-dlp, held to finding addresses, with no way to the network but our guarded client."""

from io import BytesIO
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import Request as CookieRequest

from yt_dlp import YoutubeDL
from yt_dlp.networking import Request, RequestHandler, Response
from yt_dlp.networking.exceptions import HTTPError, TransportError

from gistmill_engine.context import Context, HttpReply, HttpRequest, Source
from gistmill_engine.fetch.links import exchange
from gistmill_engine.fetch.redirects import MAX_REDIRECTS, redirects_too_often
from gistmill_engine.overrides import variable
from gistmill_shared.errors import GistmillError

_SETTINGS = {
    "cachedir": False,
    "proxy": "",
    "noplaylist": True,
    "extractor_retries": 0,
    # Checking a format would download some of it, and for some kinds through ffmpeg.
    "check_formats": False,
    "format": "bestaudio/best",
    "format_sort": ["lang", "hasaud", "abr~64", "+res", "proto"],
    # YouTube slows a download that is not in pieces.
    "extractor_args": {"youtube": {"formats": ["dashy"]}},
}
_NOT_OURS = ("Accept-Encoding", "Content-Length", "Connection", "Host")


class Extractor(YoutubeDL):  # type: ignore[misc]
    def __init__(self, source: Source, context: Context) -> None:
        self.warnings: list[str] = []
        # yt-dlp turns every failure into one of its own.
        self.failures: list[GistmillError] = []
        self._source, self._context = source, context
        runtimes: dict[str, Any] = {name: {} for name in ("deno", "node", "quickjs")}
        # A plugin is code from the user's folders, which could bring a client of its own.
        with variable("YTDLP_NO_PLUGINS", "1"):
            super().__init__(_SETTINGS | {"js_runtimes": runtimes, "logger": _Log(self.warnings)})

    def build_request_director(self, handlers: object, preferences: object = None) -> Any:
        """Not a documented hook, so a test holds it to what it does here."""
        director = super().build_request_director([_GuardedRH])
        director.handlers["_Guarded"].extractor = self
        return director

    def answer(self, request: HttpRequest) -> HttpReply:
        link, file = self._source.link, self._source.file
        if link and file and (request.method, request.url) == ("GET", link.url):
            # A link may work only once.
            kind = f"text/html; charset={self._source.charset or 'utf-8'}"
            return HttpReply(200, [("Content-Type", kind)], file.read_bytes())
        try:
            return exchange(request, self._context)
        except GistmillError as error:
            self.failures.append(error)
            raise TransportError(error.message) from None


class _GuardedRH(RequestHandler):  # type: ignore[misc]
    _SUPPORTED_URL_SCHEMES = ("http", "https")
    _SUPPORTED_PROXY_SCHEMES = _SUPPORTED_FEATURES = None
    extractor: Extractor

    def _check_extensions(self, extensions: dict[str, Any]) -> None:
        for name in ("cookiejar", "timeout", "legacy_ssl", "keep_header_casing"):
            extensions.pop(name, None)

    def _send(self, request: Request) -> Response:
        url, method, body = request.url, request.method, request.data
        given = self._get_headers(request)
        headers = {name: str(given[name]) for name in given if name.title() not in _NOT_OURS}
        cookies = self._get_cookiejar(request)
        for _ in range(MAX_REDIRECTS + 1):
            cookie = cookies.get_cookie_header(url)
            sent = headers | ({"Cookie": cookie} if cookie else {})
            reply = self.extractor.answer(HttpRequest(method, url, sent, body))
            response = Response(BytesIO(reply.body), url, {}, reply.status)
            for name, value in reply.headers:
                response.headers.add_header(name, value)
            cookies.extract_cookies(_Headed(response.headers), CookieRequest(url))
            onward = response.headers.get("Location")
            if not (onward and reply.status in (301, 302, 303, 307, 308)):
                if reply.status >= 300:
                    raise HTTPError(response)
                return response
            if urlsplit(onward := urljoin(url, onward))[:2] != urlsplit(url)[:2]:
                headers = {n: v for n, v in headers.items() if n not in ("Authorization", "Cookie")}
            if reply.status < 307 and method != "HEAD":
                method, body = "GET", None
            url = onward
        raise TransportError(redirects_too_often("The page").message)


class _Headed:
    """What a cookie jar takes a response to be."""

    def __init__(self, headers: object) -> None:
        self.info = lambda: headers


class _Log:
    """It would otherwise print the addresses."""

    def __init__(self, warnings: list[str]) -> None:
        self.warning = warnings.append
        self.debug = self.info = self.error = lambda _: None
