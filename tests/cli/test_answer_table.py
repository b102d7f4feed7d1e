import csv
import io

import pytest

from gistmill_shared.answer_table import Row, answer_table
from gistmill_shared.schemas.results import Answer
from tests.cli.running import gistmill


def cells(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.mark.parametrize("text", ["=1+1", " +A1", "\t-2", "@SUM(A1)", "＝1", "007", "1/2"])
def test_a_cell_stays_text_in_a_spreadsheet(text):
    answer = Answer(question=text, answered=True, text=text, sentences=[])
    safe = f"'{text.strip()}"
    assert cells(answer_table([Row(text, [answer])])) == [["file", safe], [safe, safe]]


def test_a_folder_gives_one_table_that_a_second_run_does_not_read(tmp_path):
    (tmp_path / "a.txt").write_text("The shop opens at nine. The rent is €900 a month.")
    (tmp_path / "b.txt").write_text("The garden faces south. Cats are welcome.")
    (tmp_path / "c.pdf").write_bytes(b"%PDF-1.4 broken")
    (tmp_path / "terms.csv").write_text("text\nAn earlier table.")
    asked = ("--question", "How much is the rent?", "--question", "Are cats allowed?")
    run = gistmill("summarize", ".", "--each", *asked, "--output", "terms.csv", cwd=tmp_path)
    header, first, second, third = cells((tmp_path / "terms.csv").read_text())
    assert (run.returncode, header) == (1, ["file", *asked[1::2], "error"])
    assert first == ["a.txt", "The rent is €900 a month.", "", ""]
    assert second == ["b.txt", "", "Cats are welcome.", ""]
    assert (third[:3], "c.pdf" in third[3]) == (["c.pdf", "", ""], True)


def test_one_source_gives_a_table_too(tmp_path):
    (tmp_path / "a.txt").write_text("The shop opens at nine. The rent is €900 a month.")
    question = "How much is the rent?"
    run = gistmill("summarize", "a.txt", "--question", question, "--format", "csv", cwd=tmp_path)
    assert cells(run.stdout) == [["file", question], ["a.txt", "The rent is €900 a month."]]


@pytest.mark.parametrize("flags", [("--format", "csv"), ("--template", "nothing")])
def test_a_table_needs_questions(flags, tmp_path):
    run = gistmill("summarize", tmp_path, "--each", *flags)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
