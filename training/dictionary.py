"""Copy simplemma's English dictionary into the shipped one: `python -m training.dictionary`."""

from simplemma.strategies import DefaultDictionaryFactory

from gistmill_engine.models import trained
from gistmill_engine.text.dictionary import OPENING

if __name__ == "__main__":
    groups: dict[str, str] = {}
    for word, lemma in DefaultDictionaryFactory().get_dictionary("en").items():
        entry = f"{word[OPENING:]} {'' if lemma == word else lemma}|"
        groups[word[:OPENING]] = groups.get(word[:OPENING], "|") + entry
    trained.write(trained.shipped("dictionary"), groups)
