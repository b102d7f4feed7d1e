"""Less time in Python's cycle collector."""

import gc


def spare_collections() -> None:
    """Call once start-up is over: what is loaded by then stays, and need not be looked through."""
    gc.freeze()
    # A job or a request makes thousands of objects, and frees nearly all by their counts.
    gc.set_threshold(10_000)
