"""Fit the weights that rank and decline answers: `python -m training.answers DATA_DIR`."""

from pathlib import Path

from dev.arguments import data_folder
from gistmill_engine.context import Context
from gistmill_engine.finding.answering.finder import MODELS
from gistmill_engine.models import trained
from gistmill_shared.schemas.engine_settings import EngineSettings
from training.answers.examples import articles, notes, working_documents
from training.answers.fitting import fit

if __name__ == "__main__":
    context = Context(EngineSettings(), Path())
    examples = [*working_documents(data_folder()), *articles(), *notes(), *notes("foreign")]
    trained.write(trained.shipped("answers"), {kit: fit(kit, examples, context) for kit in MODELS})
