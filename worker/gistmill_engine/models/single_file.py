"""Models that are one file, used as it is: on this machine, or on Hugging Face."""

from collections.abc import Mapping
from pathlib import Path

from gistmill_engine.context import Context
from gistmill_engine.models.hub import download
from gistmill_engine.models.store import ensure_model


def single_file(
    model: str,
    published: Mapping[str, str],
    suffix: str,
    context: Context,
    is_optional: bool = False,
) -> Path:
    """`model` is a key of `published`, owner/repository:file, or else a path that may be wrong."""
    address, local = published.get(model, model), Path(model).expanduser()
    repository, _, file = address.partition(":")
    is_address = repository.count("/") == 1 and repository[0] not in "/.~" and file.endswith(suffix)
    if local.is_file() or not is_address:
        return local

    def fetch(source: Path, target: Path) -> None:
        download(repository, [file], source, context)
        (source / file).rename(target / f"model{suffix}")

    names = {known: name for name, known in published.items()}
    name = names.get(address, address.replace("/", "--").replace(":", "--"))
    return ensure_model(name, fetch, context, is_optional=is_optional) / f"model{suffix}"
