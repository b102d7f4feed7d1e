"""Train the ranker behind `auto`: `python -m training.ranker DATA_DIR`."""

from dev.arguments import data_folder
from gistmill_engine.finding.ranker.model import to_data
from gistmill_engine.models import trained
from training.ranker.examples import load_examples
from training.ranker.stages import train

if __name__ == "__main__":
    trained.write(trained.shipped("ranker"), to_data(train(load_examples(data_folder()))))
