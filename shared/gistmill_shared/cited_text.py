"""A result as lines of plain text, each after its page or time, for a terminal or an assistant."""

from gistmill_shared.exports import NO_ANSWER, answer_place, place, plain_lists
from gistmill_shared.schemas.results import Answer, Generated, Result


def cited_lines(result: Result) -> list[str]:
    """A sentence to a line, and then whatever extras there are."""

    def cited(sentence: Generated) -> str:
        places = {place(result, result.sentences[row]): None for row in sentence.support}
        return placed("; ".join(filter(None, places)), sentence.text)

    if result.generated:
        lines = [cited(sentence) for sentence in result.generated]
    else:
        lines = [placed(place(result, own), own.line) for own in result.sentences]
    if result.style == "bullets":
        lines = [f"- {line}" for line in lines]
    for answer in result.answers or ():
        lines += ["", answer.question, answer_line(result, answer)]
    for listed in plain_lists(result):
        lines += ["", *listed]
    if result.chapters:
        lines += ["", "Chapters:"]
        lines += [
            "  " * depth + placed(place(result, part), f"{part.title}: {part.summary}")
            for chapter in result.chapters
            for depth, part in chapter.flattened()
        ]
    if result.sentiment:
        lines += ["", f"Sentiment: {result.sentiment.label} ({result.sentiment.score:.2f})"]
    return lines


def answer_line(result: Result, answer: Answer) -> str:
    return placed(answer_place(result, answer), answer.text or NO_ANSWER)


def placed(where: str, text: str) -> str:
    return f"[{where}] {text}" if where else text
