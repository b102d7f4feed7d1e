import re
import textwrap

import pytest

import gistmill
from gistmill.commands.terminal import readable
from gistmill_shared.exports import export

TRIAL = """\
The trial enrolled adults from twelve hospitals, and kept those aged
{} whose kidneys were sound. Half were given the drug, and the
other half a placebo. The drug cut the number of strokes by a fifth in
the first year, and by a third in the second year of the trial."""


def lines_of(source):
    """The sentences, once it is known that every output has them in the same words."""
    result = gistmill.summarize(source, percent=100)
    lines = [re.sub(r"^\[\w+\] ", "", line) for line in readable(result).splitlines()]
    assert result.summary == " ".join(lines)
    markdown = export("md", result, lambda: None).replace("\\", "")
    assert all(re.search(rf"- {re.escape(line)}( \(\w+\))?\n", markdown) for line in lines)
    text = result.sources[0].text
    assert all(text[own.start : own.end] == own.text for own in result.sentences)
    return lines


@pytest.fixture(params=["submitted", "submitted with CRLF", "in a file"])
def given(request, tmp_path):
    def source(text):
        if request.param == "in a file":
            (tmp_path / "notes.txt").write_text(text)
            return tmp_path / "notes.txt"
        return text.replace("\n", "\r\n") if "CRLF" in request.param else text

    return source


@pytest.mark.parametrize("marks", ["> ", ">> ", "> > ", "  > ", "| ", "| > "])
def test_a_quoted_email_gives_whole_sentences_without_its_marks(given, marks):
    trial = TRIAL.format("65 years")
    text = "From: Ana\nSubject: Trial\n\nI agree.\n\nOn Monday, Bo <bo@example.com> wrote:\n"
    text += f"{textwrap.indent(trial, marks)}\n>\n>>> Is it over?\n>>> Tell me.\n\nIt is."
    lines, trial = lines_of(given(text)), " ".join(trial.split())
    assert " ".join(lines) == f"Is it over? Tell me. {trial} I agree. It is."
    assert len(lines) == 7


@pytest.mark.parametrize("limit", ["> 65 years", ">65 years", "> .5 years", "> the median"])
@pytest.mark.parametrize("rest", ["", "\n\n> Is it over?\nIt is."], ids=["alone", "in a reply"])
def test_a_sign_that_a_wrap_put_first_on_its_line_is_kept(given, limit, rest):
    first, *others = lines_of(given(TRIAL.format(limit) + rest))
    assert first.endswith(f"kept those aged {limit} whose kidneys were sound.")
    assert others[2:] == (["Is it over?", "It is."] if rest else [])


def test_lines_that_each_open_with_a_limit_keep_their_signs(given):
    doses = ["> 65 years: give half of it.", "> 80 years: give a quarter."]
    assert lines_of(given("The dose falls with age.\n\n{}\n{}\n\nAsk first.".format(*doses))) == [
        "The dose falls with age.",
        *doses,
        "Ask first.",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "On Monday, Bo <bo@example.com> wrote:\n> 65 people came to see the new dam open.",
        "> They counted, and found that no fewer\nthan\n> 65 people came to see the new dam open.",
    ],
    ids=["one line", "wrapped again"],
)
def test_a_quoted_line_that_opens_with_a_number_gains_no_sign(given, reply):
    summary = " ".join(lines_of(given(f"{reply}\n\nThat is a lot.")))
    assert "65 people came" in summary
    assert ">" not in summary


def test_an_unfinished_answer_is_not_joined_to_the_quotation_below_it(given):
    answer = "I am not so sure that I can agree with this"
    text = f"{answer}\n> the dam will open on Monday, and it\n> will power two towns."
    assert lines_of(given(text)) == [
        answer,
        "the dam will open on Monday, and it will power two towns.",
    ]
