"""Copy simplemma's English dictionary into the shipped one: `python -m training.dictionary`."""

from simplemma.strategies import DefaultDictionaryFactory

from gistmill_engine.text.dictionary import FILE, packed

if __name__ == "__main__":
    FILE.write_bytes(packed(DefaultDictionaryFactory().get_dictionary("en")))
