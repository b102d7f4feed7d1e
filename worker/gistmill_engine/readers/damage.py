"""Telling a damaged file from a failure of the machine that reads it."""

import errno


def raise_if_system_failure(error: BaseException) -> None:
    """A parser's own OSError has no number, or EINVAL from a seek to where the file points."""
    if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
        raise error
