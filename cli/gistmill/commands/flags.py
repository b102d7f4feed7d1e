"""The command's flags for a summary's options, made from the one model that defines them."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial, update_wrapper
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.options import LENGTHS, Options
from gistmill_shared.schemas.submissions import JobOptions

Command = Callable[..., None]


def with_option_flags(command: Command, typed: Sequence[str] | None) -> Command:
    """A copy of the command with a flag for each option. They arrive in its `**options`.

    Each flag takes a while to set up, so where all that were `typed` are options, only those are.
    """
    signature = inspect.signature(command)
    sources, *own, _ = signature.parameters.values()
    names = {f"--{name.replace('_', '-')}": name for name in JobOptions.model_fields}
    del names["--transient"]
    given = {each.partition("=")[0] for each in typed or () if each.startswith("-")} - {"-"}
    is_known = typed is not None and given <= names.keys()
    flags = [_flag(name, flag) for flag, name in names.items() if flag in given or not is_known]
    copy = update_wrapper(partial(command), command)
    parameters = [sources, *flags, *own]
    copy.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    copy.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return copy


def _flag(name: str, flag: str) -> inspect.Parameter:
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
        flag,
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
