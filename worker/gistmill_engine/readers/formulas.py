"""A formula on one line, from Office's markup or from MathML, with every number left as it was."""

import re
from typing import Any

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.runs import lowered, marked, superscript

_LETTERS = ("t", "mi", "mn", "mo", "mtext", "ms")
_UNSEEN = ("annotation", "annotation-xml", "mphantom", "del")
_ONE_TERM = lazy(r"[\w.,]+|\([^()]*\)")
_FIELD = lazy(
    r"\s*EQ (?:\s*\\f ?\((?P<above>[^(),;]*)[,;](?P<below>[^(),;]*)\)"
    r"|[^()]*\(\\s\\up ?\d+\([^()]*\)[,;](?P<word>[^()]+)\))",
    re.IGNORECASE,
)
_TEX_POWER = lazy(r"\^(?:\{([^{}]*)\}|(\w))")
_TEX_FRACTION = lazy(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
# Deeper than any formula that is written, and well within what Python may recurse.
_DEEPEST = 40


def linear(formula: Any, depth: int = 0) -> str:
    name = _name(formula)
    if name in _LETTERS or depth > _DEEPEST:
        return "".join(formula.itertext())
    children = [child for child in formula if not _name(child).endswith(("Pr", *_UNSEEN))]
    parts = [linear(child, depth + 1) for child in children]
    match name, parts:
        case "f" | "mfrac", [above, below]:
            return _fraction(above, below)
        case "sSup" | "msup", [base, power]:
            return base + superscript(power)
        case "sSub" | "msub", [base, index]:
            return base + lowered(base, index)
        case "sSubSup" | "msubsup" | "munderover", [base, index, power]:
            return base + lowered(base, index) + superscript(power)
        case ("rad", [degree, base]) | ("mroot", [base, degree]):
            return f"{superscript(degree)}√{_term(base)}"
        case "msqrt", _:
            return f"√{_term(''.join(parts))}"
        case "d" | "mfenced", _:
            return _sign(formula, "begChr", "(") + ", ".join(parts) + _sign(formula, "endChr", ")")
        case "nary", [start, end, term]:
            bounds = (start and f"_{_term(start)}") + superscript(end)
            return f"{_sign(formula, 'chr', '∫')}{bounds} {term}"
        case "m" | "mr" | "eqArr" | "func" | "limLow" | "munder" | "mtable" | "mtr", _:
            return " ".join(parts)
    return "".join(parts)


def linear_field(code: str) -> str:
    """Word's older formulas are fields, as its ruby is: the fraction, or the word under a gloss."""
    found = _FIELD.match(code)
    if not found:
        return ""
    return found["word"] or _fraction(found["above"].strip(), found["below"].strip())


def linear_tex(tex: str) -> str:
    tex = _TEX_POWER.sub(lambda found: superscript(found[1] or found[2]), tex)
    return _TEX_FRACTION.sub(lambda found: _fraction(found[1], found[2]), tex)


def _fraction(above: str, below: str) -> str:
    if above.isdigit() and below.isdigit():
        return f"{marked(above, 'raised')}/{marked(below, 'lowered')}"
    return f" {_term(above)}/{_term(below)} "


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _sign(formula: Any, name: str, usual: str) -> str:
    chosen = formula.find(f"*/{{*}}{name}")
    return usual if chosen is None else "".join(chosen.values())
