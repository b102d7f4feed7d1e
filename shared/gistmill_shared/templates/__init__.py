"""Stored lists of named questions: a TOML file each, here or in the operator's own folder."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import Request, explain
from gistmill_shared.schemas.options import (
    LONGEST_TEMPLATE_NAME,
    MAX_QUESTIONS,
    TEMPLATE_NAME,
    Question,
)


class Template(Request):
    title: str | None = None
    questions: Annotated[dict[str, Question], Field(min_length=1, max_length=MAX_QUESTIONS)]


def _files(folder: Path | None) -> dict[str, Path]:
    """By name. One in `folder` takes the place of a shipped one with the same name."""
    folders = [Path(__file__).parent, *([folder] if folder else [])]
    return {
        file.stem.lower(): file
        for each in folders
        for file in sorted(each.glob("*.toml"))
        if re.fullmatch(TEMPLATE_NAME, file.stem) and len(file.stem) <= LONGEST_TEMPLATE_NAME
    }


def template_titles(folder: Path | None) -> dict[str, str]:
    """By name. One that cannot be used is listed too, so that choosing it tells why."""
    titles = {name: name for name in _files(folder)}
    for name in titles:
        with suppress(GistmillError):
            titles[name] = load_template(name, folder).title or name
    return titles


def load_template(name: str, folder: Path | None) -> Template:
    import tomllib

    files = _files(folder)
    if name not in files:
        raise GistmillError(
            "invalid_request",
            f"`template`: none is called {name}. Choose from {', '.join(sorted(files))}.",
        )
    try:
        return Template.model_validate(tomllib.loads(files[name].read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        cause = explain(error).replace("no such option", "no such key")
    except ValueError as error:
        cause = f"it is not TOML in UTF-8. {error}."
    except OSError as error:
        cause = f"{error.strerror}."
    raise GistmillError(
        "invalid_request", f"`template`: {files[name].name} cannot be used: {cause}"
    )
