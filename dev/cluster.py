"""`make run-cluster`: PostgreSQL, Redis, the API and the workers as local processes."""

import hashlib
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from dev.processes import Process
from dev.servers import Postgres, Redis
from gistmill_shared.settings import load_settings

_SETTINGS_FILE = "environment"


def _offer(variables: dict[str, str], file: Path) -> None:
    """Without them, a command in another terminal would open embedded mode's database."""
    file.touch(mode=0o600)
    file.write_text("".join(f"export {k}={shlex.quote(v)}\n" for k, v in variables.items()))
    print(
        f"To use gistmill on it in another terminal, first run: . {shlex.quote(str(file))}",
        flush=True,
    )


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = load_settings().data_dir
    # Apart from embedded mode's files, unless this shell has read the cluster's own settings.
    if not (folder / _SETTINGS_FILE).exists():
        folder /= "cluster"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    database_folder = folder / "postgres"
    if os.geteuid() == 0:
        # PostgreSQL will not run as root, and no other user can enter root's folders.
        name = hashlib.sha256(bytes(folder)).hexdigest()[:12]
        database_folder = Path(f"/var/lib/gistmill-postgres-{name}")
    print(f"Files are kept in {folder}, and the database in {database_folder}.", flush=True)
    gistmill = [sys.executable, "-m", "gistmill"]
    with ExitStack() as stack, suppress(KeyboardInterrupt):

        def start(process: Process) -> Process:
            stack.callback(process.stop)
            process.start()
            return process

        postgres, redis = Postgres(database_folder), Redis(folder / "redis")
        running = [start(postgres), start(redis)]
        variables = {
            "GISTMILL_DATA_DIR": str(folder),
            "GISTMILL_DATABASE_URL": postgres.database("gistmill"),
            "GISTMILL_BROKER_URL": redis.url,
        }
        os.environ.update(variables)
        _offer(variables, folder / _SETTINGS_FILE)
        subprocess.run([*gistmill, "migrate"], check=True)
        running.append(start(Process([*gistmill, "worker"])))
        api = start(Process([*gistmill, "serve", *sys.argv[1:]]))
        while api.is_running:
            for process in running:
                if not process.is_running:
                    process.start()
            time.sleep(1)
        sys.exit("The API stopped.")


if __name__ == "__main__":
    main()
