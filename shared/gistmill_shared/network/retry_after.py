"""Reading a Retry-After header."""

import time
from datetime import UTC
from email.utils import parsedate_to_datetime


def seconds_asked(header: str) -> float | None:
    """From a count of seconds or a date. None if it is neither."""
    try:
        if header.isdecimal():
            return float(header)
        moment = parsedate_to_datetime(header)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
