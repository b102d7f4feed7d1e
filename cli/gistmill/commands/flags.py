"""The command's flags for a summary's options, made from the one model that defines them."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import typer

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.options import LENGTHS, Options
from gistmill_shared.schemas.submissions import JobOptions

Command = TypeVar("Command", bound=Callable[..., None])


def with_option_flags(command: Command) -> Command:
    """Give the command a flag for each option. They arrive in its `**options`."""
    signature = inspect.signature(command)
    sources, *own, _ = signature.parameters.values()
    flags = [_flag(name) for name in JobOptions.model_fields if name != "transient"]
    parameters = [sources, *flags, *own]
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _flag(name: str) -> inspect.Parameter:
    field = JobOptions.model_fields[name]
    annotation: Any = field.annotation
    kind: Any = str | None
    if annotation is bool:
        kind = bool | None
    elif get_origin(annotation) is tuple:
        kind, annotation = list[str] | None, get_args(annotation)[0]
    choices = f" ({', '.join(get_args(annotation))})" if get_origin(annotation) is Literal else ""
    option = typer.Option(
        *(["--question"] if name == "questions" else []),
        f"--{name.replace('_', '-')}",
        help=f"{(field.description or '').rstrip('.')}{choices}.",
        metavar="N" if name in LENGTHS else "TEXT",
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
    )


def given_options(flags: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in flags.items() if value not in (None, False, [])}
    if "include" in given:
        given["include"] = ",".join(given["include"])
    if "metadata" in given:
        try:
            given["metadata"] = json.loads(given["metadata"])
        except ValueError:
            raise GistmillError("invalid_request", "--metadata is not JSON.") from None
    # A summary made here needs `Options` anyway, and each model takes a while to build.
    model = Options if given.keys() <= Options.model_fields.keys() else JobOptions
    return parse(model, given).model_dump(mode="json", exclude_unset=True)
