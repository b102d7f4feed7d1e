"""`make run-cluster`: PostgreSQL, Redis, the API and the workers as local processes."""

import hashlib
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from dev.processes import Process
from dev.servers import Postgres, Redis
from gistmill_shared.settings import load_settings


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Apart from embedded mode's files, which belong to another database.
    folder = load_settings().data_dir / "cluster"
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
        os.environ["GISTMILL_DATA_DIR"] = str(folder)
        os.environ["GISTMILL_DATABASE_URL"] = postgres.database("gistmill")
        os.environ["GISTMILL_BROKER_URL"] = redis.url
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
