"""Train the ranker behind `auto`: `python -m training.ranker DATA_DIR`."""

from dev.arguments import data_folder
from gistmill_engine.finding.ranker.model import to_data
from gistmill_engine.models import trained
from training.ranker.cases import load_cases
from training.ranker.examples import load_examples
from training.ranker.stages import train
from training.ranker.teacher import sentence_encoder

if __name__ == "__main__":
    data = data_folder()
    examples = load_examples(data)
    model = train(examples, load_cases(data, examples), sentence_encoder())
    trained.write(trained.shipped("ranker"), to_data(model))
