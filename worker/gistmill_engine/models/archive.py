"""Downloading a model that is published as a zip file, and checking it."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from gistmill_engine.context import Context


@dataclass(frozen=True)
class Archive:
    """A zip file that holds one folder."""

    url: str
    size: int
    sha256: str


def unpack(archive: Archive, context: Context, downloads: Path, target: Path) -> None:
    """Raises OSError when the file cannot be had, or is not the one described."""
    import httpx2

    downloads.mkdir(exist_ok=True)
    file, digest = downloads / "model.zip", hashlib.sha256()
    try:
        with (
            httpx2.stream("GET", archive.url, follow_redirects=True, timeout=60) as response,
            file.open("wb") as output,
        ):
            if not response.is_success:
                raise OSError(f"{archive.url} answered {response.status_code}")
            for chunk in response.iter_bytes():
                output.write(chunk)
                digest.update(chunk)
                if output.tell() > archive.size:
                    break
                context.progress("downloading_model", output.tell() / archive.size)
    except httpx2.HTTPError as error:
        raise OSError(f"{archive.url}: {error}") from error
    if digest.hexdigest() != archive.sha256:
        raise OSError(f"{archive.url} does not match its checksum")
    shutil.unpack_archive(file, downloads / "unpacked")
    (folder,) = (downloads / "unpacked").iterdir()
    for entry in folder.iterdir():
        entry.rename(target / entry.name)
