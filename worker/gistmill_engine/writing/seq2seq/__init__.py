"""BART and T5, which write the methods `abstractive` and `hybrid`."""
