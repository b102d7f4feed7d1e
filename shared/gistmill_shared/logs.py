"""The service's log."""

import logging


def start_logging() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    for package in ("gistmill", "gistmill_api", "gistmill_shared", "gistmill_worker"):
        logging.getLogger(package).setLevel(logging.INFO)
