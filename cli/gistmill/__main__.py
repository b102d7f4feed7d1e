"""The start of the `gistmill` command: what has to be set before anything else is imported."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # Each of these takes longer than summarizing an article: searching every installed package for
    # pydantic plug-ins, starting a pool of BLAS threads, and looking for garbage among all that is
    # imported, on the way in and again on the way out.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    codes: list[object] = []
    if sys.argv[1:2] == ["summarize"]:
        # The first to be registered is the last to run.
        atexit.register(_leave, codes)
    from gistmill.commands import run

    try:
        run()
    except SystemExit as end:
        codes.append(end.code)
        raise


def _leave(codes: list[object]) -> None:
    """After a success, without freeing every object one by one. Python reports a failed flush."""
    if codes == [0]:
        with suppress(OSError):
            sys.stdout.flush()
            os._exit(0)


if __name__ == "__main__":
    main()
