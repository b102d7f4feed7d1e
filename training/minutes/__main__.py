"""Train the minutes model: `python -m training.minutes DATA_DIR`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from dev.arguments import data_folder
from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.models import trained
from gistmill_shared.schemas.engine_settings import EngineSettings
from training.minutes.examples import all_conversations
from training.minutes.fitting import Training

if __name__ == "__main__":
    conversations = all_conversations(data_folder())
    with TemporaryDirectory() as scratch:
        context = Context(EngineSettings(), Path(scratch))
        training = Training(conversations, Likeness(conversations[0].analysis, context, []))
    trained.write(trained.shipped("minutes"), training.model())
