"""The start of the `gistmill` command: what has to be set before anything else is imported."""

import atexit
import gc
import os


def main() -> None:
    # Each of these takes longer than summarizing an article: searching every installed package for
    # pydantic plug-ins, starting a pool of BLAS threads, and looking for garbage among all that is
    # imported, on the way in and again on the way out.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    from gistmill.commands import run

    run()


if __name__ == "__main__":
    main()
