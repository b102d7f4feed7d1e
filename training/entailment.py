"""Fits the weights in `writing/checking/entailment.py`, and prints them.

    python -m training.entailment DATA_DIR

The sentences are SummEdits', the model-labelled ones of claims.txt, and some made from news
stories: whole, shortened and joined ones, BART's, and editors' highlights. False ones have a fault
put in, are spliced, or have lost their support.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from dev.arguments import data_parser
from dev.records import records
from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context, Source
from gistmill_engine.models.encoders import load_encoder
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import analyse
from gistmill_engine.text.tokens import terms_of
from gistmill_engine.writing.checking.entailment import signs
from gistmill_engine.writing.checking.facts import Facts
from gistmill_engine.writing.checking.support import SupportIndex
from gistmill_engine.writing.seq2seq.drafting import PASSAGE_WORDS, draft
from gistmill_engine.writing.seq2seq.model import load_model
from gistmill_engine.writing.seq2seq.rewrite import tokenized
from gistmill_engine.writing.wording import split
from gistmill_shared.schemas.engine_settings import EngineSettings

_STORIES = 70
# Of each outlet.
_DRAFTS, _DRAFTED_WORDS = 20, range(201, 520)
# Of the true sentences. That settles the first weight.
_SHARE_KEPT = 0.84
# How much each kind counts, as true and as false sentences.
_SHARES = {
    ("edited", True): 0.2,
    ("highlight", True): 0.2,
    ("copied", True): 0.1,
    ("working", True): 0.2,
    ("drafted", True): 0.3,
    ("edited", False): 0.2,
    ("highlight", False): 0.08,
    ("copied", False): 0.08,
    ("spliced", False): 0.22,
    ("unfounded", False): 0.2,
    ("working", False): 0.22,
}
_SENTENCES_OF_A_TEXT = 3
_JOINTS = frozenset("was were is are has have had said will in after to with for".split())
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")
_AUXILIARY = re.compile(r"\b(was|were|is|are|has|have|had|will|would|could|did)( not)?\b")


class Example(NamedTuple):
    claim: str
    is_true: bool
    kind: str


def edited(folder: Path, dice: random.Random) -> Iterator[tuple[str, list[Example]]]:
    """A false summary's false sentence is known where all its others are in a true summary."""
    by_text = defaultdict(list)
    for row in records(folder / "faithfulness/summedits.train.jsonl.gz"):
        by_text[row["text"]].append((split(row["claim"], "en"), row["faithful"]))
    for text, summaries in by_text.items():
        true = {sentence for sentences, is_true in summaries if is_true for sentence in sentences}
        new = [set(sentences) - true for sentences, _ in summaries]
        false = {sentence for own in new if len(own) == 1 for sentence in own}
        count = min(len(true), len(false), _SENTENCES_OF_A_TEXT)
        yield (
            text,
            [
                Example(sentence, own is true, "edited")
                for own in (true, false)
                for sentence in dice.sample(sorted(own), count)
            ],
        )


def working() -> Iterator[tuple[str, list[Example]]]:
    """In claims.txt, each text is followed by true sentences after + and false ones after -."""
    for block in Path(__file__).with_name("claims.txt").read_text("utf-8").split("\n\n"):
        text, *marked = re.split(r"\n(?=[+-] )", block.strip())
        yield text, [Example(own[2:], own[0] == "+", "working") for own in marked]


def made_from_news(folder: Path, dice: random.Random) -> Iterator[tuple[str, list[Example]]]:
    for story in dice.sample(records(folder / "summaries/news.train.jsonl.gz"), _STORIES):
        text = story["text"]
        sentences = [own for own in split(text, "en")[1:20] if 12 <= len(own.split()) <= 35]
        if len(sentences) < 6:
            continue
        first, second, third, fourth = dice.sample(sentences, 4)
        copies = [
            first,
            max(second.split(", "), key=len).rstrip(".") + ".",
            f"{max(third.split(', '), key=len).rstrip('.')}, and {fourth}",
        ]
        # An editor's highlight may tell what the story does not.
        terms = set(terms_of(text, "en"))
        highlights = [
            own
            for own in split(story["summary"], "en")
            if len(set(terms_of(own, "en")) - terms) <= 2
        ][:2]
        examples = [Example(own, True, "copied") for own in copies]
        examples += [Example(own, True, "highlight") for own in highlights]
        for kind, originals in (("copied", copies[:2]), ("highlight", highlights)):
            faulty = (_with_a_fault(own, text, dice) for own in originals)
            examples += [Example(own, False, kind) for own in faulty if own]
        spliced = (_spliced(dice.sample(sentences, 2), dice) for _ in range(6))
        examples += [Example(own, False, "spliced") for own in spliced if own][:2]
        yield text, examples


def drafted(folder: Path, context: Context) -> Iterator[tuple[str, list[Example]]]:
    """BART's sentences, which often join two of the story's. Nearly all are true."""
    stories = records(folder / "summaries/news.train.jsonl.gz")
    stories = [own for own in stories if len(own["text"].split()) in _DRAFTED_WORDS]
    random.Random(2).shuffle(stories)
    model = load_model(context)
    for outlet in sorted({own["outlet"] for own in stories}):
        for text in [own["text"] for own in stories if own["outlet"] == outlet][:_DRAFTS]:
            analysis = analyse([read_text(Source("text", text=text))], "en")
            lines = tokenized(analysis, range(analysis.sentence_count), model)
            (passage,) = draft(model, lines, PASSAGE_WORDS, lambda _: None)
            yield text, [Example(own, True, "drafted") for own in passage]


def _with_a_fault(sentence: str, text: str, dice: random.Random) -> str | None:
    """Another of the text's names or numbers, or a "not" more or less."""
    faulty = []
    for pattern in (_NAME, _NUMBER):
        others = sorted({own for own in pattern.findall(text) if own.split()[-1] not in sentence})
        if others and pattern.search(sentence):
            faulty.append(pattern.sub(dice.choice(others), sentence, count=1))
    if _AUXILIARY.search(sentence):
        faulty.append(_AUXILIARY.sub(lambda verb: verb[1] + " not" * (not verb[2]), sentence, 1))
    return dice.choice(faulty) if faulty else None


def _spliced(pair: list[str], dice: random.Random) -> str | None:
    """The start of one sentence and the end of another, joined at a word that both have."""
    start, end = map(str.split, pair)
    joints = sorted(_JOINTS.intersection(start[2:], end[1:-4]))
    if not joints:
        return None
    joint = dice.choice(joints)
    return " ".join(start[: start.index(joint, 2)] + end[end.index(joint, 1) :])


def unfounded(text: str, examples: list[Example]) -> tuple[str, list[Example]]:
    """Two true paraphrases, made false by taking from the text the sentences that say the most."""
    claims = [own for own in examples if own.is_true and own.kind != "copied"][:2]
    sentences = {own: set(terms_of(own, "en")) for own in split(text, "en")}
    for example in claims:
        terms = set(terms_of(example.claim, "en"))
        shared = {own: len(terms & its) for own, its in sentences.items()}
        least = min(max(shared.values(), default=0), len(terms) / 2)
        sentences = {own: its for own, its in sentences.items() if shared[own] < least}
    return "\n".join(sentences), [Example(own.claim, False, "unfounded") for own in claims]


def fitted(table: Scores, examples: Sequence[Example]) -> list[float]:
    """Logistic regression on each example's signs."""
    groups = [(own.kind, own.is_true) for own in examples]
    sizes = Counter(groups)
    shares = np.array([_SHARES[group] / sizes[group] for group in groups])
    truth = np.array([1 if own.is_true else -1 for own in examples])
    weights = minimize(
        lambda own: shares @ np.logaddexp(0, -truth * (table @ own)), np.zeros(table.shape[1])
    ).x
    weights[0] -= np.quantile(table[truth > 0] @ weights, 1 - _SHARE_KEPT)
    return [round(float(weight), 2) for weight in weights]


def main() -> None:
    folder, dice = data_parser().parse_args().data, random.Random(1)
    context = Context(EngineSettings(), Path())
    encoder, judge = load_encoder("minilm", context), load_encoder("minilm-nli", context)
    texts = [*edited(folder, dice), *made_from_news(folder, dice)]
    texts += [*(unfounded(*own) for own in texts), *working(), *drafted(folder, context)]
    rows, judged = [], []
    for text, examples in filter(all, texts):
        analysis, facts = analyse([read_text(Source("text", text=text))], "en"), Facts(text)
        passages = SupportIndex(analysis, range(analysis.sentence_count), encoder)
        for example in examples:
            if (support := passages.behind(example.claim)) and not facts.lacks(example.claim):
                rows.append(signs(judge, analysis, example.claim, support))
                judged.append(example)
    print(fitted(np.array(rows), judged))


if __name__ == "__main__":
    main()
