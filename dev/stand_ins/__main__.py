"""`make test-models`: makes the stand-ins, and prints the setting that names each."""

import sys

from dev.stand_ins import STAND_INS, language_model, made

larger = {"GISTMILL_LLM_MODEL": language_model(sys.argv[1])} if sys.argv[1:] else {}
for setting, model in (STAND_INS | larger).items():
    print(f"{setting}={made(model)}")
