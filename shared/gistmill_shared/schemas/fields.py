"""Field types and validation that every request shares."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SkipValidation,
    ValidationError,
)

from gistmill_shared.errors import GistmillError

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# pydantic lists all or none, and holds the GIL while it does.
_MOST_FAULTS = 20_000

Model = TypeVar("Model", bound=BaseModel)
_Choice = TypeVar("_Choice")

# For a Literal in a reply. OpenAPI lists today's values, and a client takes a later server's too.
Open = Annotated[_Choice, SkipValidation]


def storable(text: str) -> str:
    """Replace what UTF-8 or PostgreSQL cannot hold, one for one, so that offsets still match."""
    # Encoding fails on a lone surrogate, and is many times quicker than a search for one.
    with suppress(UnicodeEncodeError):
        if "\0" not in text and (text.isascii() or text.encode()):
            return text
    return _UNSTORABLE.sub("\ufffd", text)


Storable = BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)
Text = Annotated[str, Storable]


def _normalized(url: str) -> str:
    try:
        return str(AnyHttpUrl(url))
    except ValidationError:
        raise ValueError("Give a whole http:// or https:// address") from None


Url = Annotated[str, Field(max_length=8000), Storable, AfterValidator(_normalized)]


class Schema(BaseModel):
    """Its validator is built when it is first used, since a cold command uses few."""

    model_config = ConfigDict(defer_build=True)


class Request(Schema):
    """Something a user sends. A misspelt name is refused rather than ignored."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True
    )


def parse(model: type[Model], values: Mapping[str, object] | object) -> Model:
    """Validate a user's values, or raise `invalid_request` naming each one that is wrong."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise GistmillError("invalid_request", explain(error)) from None


def explain(error: ValidationError) -> str:
    if error.error_count() > _MOST_FAULTS:
        return f"{error.error_count():,} names or values are wrong. Send a part of it to see which."
    faults = []
    for fault in error.errors(include_input=False)[:10]:
        name = ".".join(str(part)[:100] for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "there is no such option"
        faults.append(f"`{name}`: {cause}" if name else cause)
    return storable("; ".join(faults)).rstrip(".") + "."
