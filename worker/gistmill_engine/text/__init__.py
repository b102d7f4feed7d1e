"""From documents to an Analysis: language, sentences and terms."""
