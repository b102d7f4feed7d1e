"""Running the installed command."""

import os
import subprocess

from dev.stack import GISTMILL

LOOPBACK = os.environ | {"GISTMILL_ALLOW_NETWORKS": "127.0.0.0/8"}


def gistmill(*arguments, **options):
    options.setdefault("env", LOOPBACK)
    return subprocess.run(
        [GISTMILL, *map(str, arguments)], capture_output=True, text=True, **options
    )
