from nltk.tag import AffixTagger, BigramTagger, DefaultTagger, RegexpTagger, UnigramTagger

from gistmill_engine.models import trained
from gistmill_engine.text.nouns import SHAPES, tags_of
from tests import samples


def test_words_get_the_tags_that_the_trained_taggers_would_give():
    model = trained.load("tagger")
    endings = AffixTagger(model=model["endings"], backoff=DefaultTagger("NN"))
    words = UnigramTagger(model=model["words"], backoff=RegexpTagger(SHAPES, backoff=endings))
    pairs = {(tuple(before), word): tag for before, word, tag in model["pairs"]}
    tagger = BigramTagger(model=pairs, backoff=words)
    for sentence in [*samples.SENTENCES, "that Zorblax 9z frobnicated zing to work glorpingly"]:
        own = sentence.rstrip(".").split()
        assert list(tags_of(own)) == [tag for _, tag in tagger.tag(own)]
