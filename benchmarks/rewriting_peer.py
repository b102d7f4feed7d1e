"""The transformers side of the rewriting benchmark. It runs in an environment of its own.

Reads a JSON list of articles on standard input, and prints their summaries and what they cost.
"""

import json
import resource
import sys
import time
from importlib import import_module


def main() -> None:
    torch, transformers = import_module("torch"), import_module("transformers")
    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(sys.argv[1])
    summaries, seconds = [], []
    for article in json.load(sys.stdin):
        start = time.process_time()
        output = model.generate(**tokenizer(article, return_tensors="pt"))
        summaries.append(tokenizer.decode(output[0], skip_special_tokens=True))
        seconds.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"summaries": summaries, "seconds": seconds, "peak_kb": peak}))


if __name__ == "__main__":
    main()
