"""Inputs for the page's tests."""

import random
from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from tests import samples

COMPLAINTS = [
    "My parcel arrived {} days late, and the courier never called.",
    "The app crashes when I log in on phone number {}.",
]


def book(pages):
    output, shuffling = BytesIO(), random.Random(1)
    canvas, words = Canvas(output), samples.ARTICLE.lower().replace(".", "").split()
    for _ in range(pages):
        for line in range(20):
            sentence = " ".join(shuffling.sample(words, 13)).capitalize() + "."
            canvas.drawString(72, 700 - 15 * line - 15 * (line // 5), sentence)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def locked_pdf(password):
    output = BytesIO()
    canvas = Canvas(output, encrypt=password)
    canvas.drawString(72, 700, samples.SENTENCES[0])
    canvas.save()
    return output.getvalue()


def report():
    """Markdown whose short lines and long paragraphs defeat any estimate of its height."""
    shuffling, words = random.Random(2), samples.ARTICLE.lower().replace(".", "").split()

    def sentence():
        return " ".join(shuffling.sample(words, 13)).capitalize() + "."

    parts = []
    for number in range(1, 9):
        parts.append(f"# Part {number}")
        parts.append(" ".join(sentence() for _ in range(50)))
        parts += [f"- {shuffling.choice(words)}" for _ in range(150 * (number % 2))]
        for section in ("Costs", "Risks"):
            parts += [f"## {section}"] * (number == 7) + [sentence() for _ in range(10)]
    return "\n\n".join(parts).encode()
