"""The web page and the API reference: static files that load nothing from another host."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

_FOLDER = Path(__file__).parents[1] / "page"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "media-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# Trusted Types make the browser refuse to turn any string into markup.
_PAGE_POLICY = f"{_POLICY}; img-src 'self'; require-trusted-types-for 'script'"
_REFERENCE_POLICY = f"{_POLICY}; img-src 'self' data:"


def _headers(policy: str) -> dict[str, str]:
    return {
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        # File names carry no version, so a browser has to ask again after an upgrade.
        "Cache-Control": "no-cache",
    }


class _Assets(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_headers(_PAGE_POLICY))
        return response


def add_page(app: FastAPI) -> None:
    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_FOLDER / "index.html", headers=_headers(_PAGE_POLICY))

    @app.api_route("/docs", methods=["GET", "HEAD"], include_in_schema=False)
    async def reference() -> Response:
        return FileResponse(_FOLDER / "reference.html", headers=_headers(_REFERENCE_POLICY))

    app.mount("/page", _Assets(directory=_FOLDER))
    app.mount("/swagger", _Assets(packages=[("fastapi_offline", "static")]))
