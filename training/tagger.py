"""Train the part-of-speech tagger and the word classes: `python -m training.tagger DATA_DIR`."""

import gzip
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from nltk.tag import AffixTagger, BigramTagger, DefaultTagger, RegexpTagger, UnigramTagger

from dev.arguments import data_folder
from gistmill_engine.models import trained
from gistmill_engine.text.nouns import ENDING, SHAPES, SHORTEST_STEM, words_to_tag
from gistmill_engine.text.tokens import tokenize
from gistmill_engine.text.word_classes import class_by_ending
from training.held_out import split

Tagged = list[tuple[str, str]]


def read_sentences(file: Path) -> list[Tagged]:
    """Split into words as the engine splits them: no punctuation, and "don't" as one."""
    texts, tags = [], []
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for line in lines:
            text, tag_at = "", []
            for word, _, tag in (pair.rpartition("_") for pair in line.split()):
                written = word if word.startswith(("'", "’", "n't", "n’t")) else f" {word}"
                text += written
                tag_at += [tag] * len(written)
            texts.append(text)
            tags.append(tag_at)
    tokens = tokenize(texts, "en")
    places = np.split(tokens.starts - tokens.row_starts[tokens.rows], tokens.offsets[1:-1])
    return [
        [(word, tag_at[place]) for word, place in zip(words, starts, strict=True)]
        for words, tag_at, starts in zip(words_to_tag(tokens), tags, places, strict=True)
        if words
    ]


def train_tagger(training: list[Tagged], held_out: list[Tagged]) -> dict[str, object]:
    # Unknown words are rare ones, so endings are learnt from distinct words, not running text.
    distinct = sorted({pair for sentence in training for pair in sentence if pair[0].islower()})
    endings = AffixTagger(
        [[pair] for pair in distinct], None, -ENDING, SHORTEST_STEM, DefaultTagger("NN"), cutoff=1
    )
    words = UnigramTagger(training, backoff=RegexpTagger(SHAPES, backoff=endings))
    pairs = BigramTagger(training, backoff=words, cutoff=1)
    nouns = Counter(
        (tag.startswith("NN"), guess.startswith("NN"))
        for sentence in held_out
        for (_, tag), (_, guess) in zip(
            sentence, pairs.tag([word for word, _ in sentence]), strict=True
        )
    )
    f1 = 2 * nouns[True, True] / (2 * nouns[True, True] + nouns[True, False] + nouns[False, True])
    print(f"Held out: accuracy {pairs.accuracy(held_out):.3f}, F1 on nouns {f1:.3f}")
    return {
        "endings": endings._context_to_tag,
        "words": words._context_to_tag,
        "pairs": sorted([*context, tag] for context, tag in pairs._context_to_tag.items()),
    }


def word_classes(sentences: list[Tagged]) -> dict[str, str]:
    """Each lower-case word's usual part in a noun phrase, where its ending does not tell."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, tag in sentence:
            if word.islower():
                uses[word][tag[:2]] += 1
    classes = defaultdict(list)
    for word, tags in sorted(uses.items()):
        total = tags.total()
        if tags["JJ"] >= total / 2:
            classes["adjective"].append(word)
        elif tags["NN"] < total / 4:
            classes["other"].append(word)
        elif tags["VB"] > total / 10:
            classes["noun or verb"].append(word)
        elif class_by_ending(word) != "noun":
            classes["noun"].append(word)
    return {name: " ".join(words) for name, words in classes.items()}


def main(data: Path) -> None:
    sentences = read_sentences(data / "pos_masc.txt.gz")
    trained.write(trained.shipped("tagger"), train_tagger(*split(sentences)))
    trained.write(trained.shipped("word_classes"), word_classes(sentences))


if __name__ == "__main__":
    main(data_folder())
