"""Detecting a text's language."""

import py3langid


def detect_language(text: str) -> str:
    return str(py3langid.classify(text[:2000])[0])
