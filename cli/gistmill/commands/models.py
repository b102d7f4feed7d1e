"""`gistmill models`."""

from pathlib import Path
from typing import Annotated

import typer

from gistmill.commands.terminal import progress_bar

app = typer.Typer(help="List and install the large models.", no_args_is_help=True)


@app.command("list")
def list_() -> None:
    """Show each model, its download size, and whether it is installed."""
    from gistmill_engine.catalogue import catalogue
    from gistmill_shared.settings import load_settings

    folder, entries = load_settings().model_dir, catalogue()
    others = sorted({path.name for path in folder.glob("[!.]*") if path.is_dir()} - set(entries))
    width = max(map(len, [*entries, *others]))
    for name, entry in entries.items():
        state = "installed" if (folder / name).is_dir() else "-"
        print(f"{name:{width}}  {state:9}  {entry.megabytes:5,} MB  {entry.purpose}")
    for name in others:
        print(f"{name:{width}}  installed")


@app.command()
def install(names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Download models into GISTMILL_MODEL_DIR, and print where each one is."""
    from gistmill_engine import catalogue
    from gistmill_engine.context import Context
    from gistmill_shared.schemas.jobs import Stage
    from gistmill_shared.settings import load_settings

    class Showing(Context):
        def progress(self, stage: Stage, fraction: float) -> None:
            if draw:
                draw(name, fraction)

    for name in names:
        with progress_bar() as draw:
            folder = catalogue.install(name, Showing(load_settings(), Path()))
        print(folder)
