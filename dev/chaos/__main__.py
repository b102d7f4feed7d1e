"""Jobs under seeded random faults. Fails if any is lost, stuck, finished twice or undelivered."""

import argparse
import sys

from dev.chaos.running import Report, run
from dev.stack import MODES
from dev.tables import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, action="append")
    parser.add_argument("--jobs", type=int, default=5000)
    parser.add_argument("--faults", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    reports = {m: run(m, asked.jobs, asked.faults, asked.seed) for m in asked.mode or MODES}
    print_table(
        ["", *reports],
        (
            [name.replace("_", " ").capitalize(), *(f"{count:,}" for count in counts)]
            for name, *counts in zip(Report._fields, *reports.values(), strict=True)
        ),
    )
    sys.exit(not all(report.passed for report in reports.values()))


if __name__ == "__main__":
    main()
