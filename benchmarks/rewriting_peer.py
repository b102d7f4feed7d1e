"""The transformers side of the rewriting benchmark, in a process that loads nothing else.

python -m benchmarks.rewriting_peer ENVIRONMENT MODEL reads a JSON list of articles, and prints
their CPU ms in all and the peak MB.
"""

import json
import sys
from functools import partial
from pathlib import Path

from benchmarks.measuring import cost, peak_mb
from benchmarks.peers import transformers_summary

if __name__ == "__main__":
    rewrite = partial(
        transformers_summary, environment=Path(sys.argv[1]), name=sys.argv[2], threads=1
    )
    articles = json.load(sys.stdin)
    rewrite(articles[0])
    print(sum(cost(partial(rewrite, article)).cpu_ms for article in articles), peak_mb())
