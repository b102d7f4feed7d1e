"""Train the ranker behind `auto`: `python -m training.ranker DATA_DIR [--start STAGE]`.

The stages before `--start` are kept as shipped. `english` leaves other languages' summaries as
they are, and `judge` is enough for new labels.
"""

from dev.arguments import data_parser
from gistmill_engine.finding.ranker.model import shipped, to_data
from gistmill_engine.models import trained
from training.ranker.cases import load_cases
from training.ranker.examples import load_examples
from training.ranker.stages import STEPS, for_english, train, with_judge
from training.ranker.teacher import sentence_encoder

if __name__ == "__main__":
    parser = data_parser()
    parser.add_argument("--start", choices=["english", "judge"])
    asked = parser.parse_args()
    examples = load_examples(asked.data)
    cases = load_cases(asked.data, examples)
    if asked.start:
        model = shipped()
        if asked.start == "english":
            model = for_english(model.terms, model.sentences, examples, cases, STEPS)
        model = with_judge(model, cases, sentence_encoder(), STEPS)
    else:
        model = train(examples, cases, sentence_encoder())
    trained.write(trained.shipped("ranker"), to_data(model))
