import json
import sys

import lxml.html
import pytest
from typer.testing import CliRunner

from gistmill import GistmillError
from gistmill.commands import build_app
from gistmill_shared.schemas.methods import QUOTING_METHODS
from tests.samples import ARTICLE, SENTENCES

ROW = {"article": ARTICLE, "highlights": " ".join(SENTENCES[:2])}
GERMAN = {"text": "Der Damm wurde am Montag eröffnet. Die Bauern sind froh.", "summary": "Der Damm"}


@pytest.fixture
def evaluate(tmp_path):
    def run(rows, *flags):
        file = tmp_path / "data.jsonl"
        file.write_text("\n".join(map(json.dumps, rows)))
        arguments = ["evaluate", str(file), *map(str, flags)]
        return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)

    return run


def test_the_method_that_matches_the_references_comes_first(evaluate):
    run = evaluate([ROW] * 3, "--methods", "tfidf, lead", "--sentences", 2, "--json")
    found = json.loads(run.stdout)
    lead, tfidf = found["methods"]
    assert lead["metrics"]["ROUGE-2"] == {"mean": 100, "low": 100, "high": 100}
    assert list(lead["confusion"].values()) == [6, 0, 0, 18]
    assert tfidf["confusion"]["chosen_other"] > 0
    assert found["notes"] == ["Best by mean ROUGE: lead, ahead of the rest beyond chance."]
    assert "3/3" in run.stderr


def test_every_extractive_method_is_tried_by_default(evaluate):
    lines = evaluate([ROW, ROW], "--limit", 1).stdout.splitlines()
    assert lines[0] == "data.jsonl: 1 document, summarized at the default length."
    assert {line.split()[0] for line in lines if line.count("(") == 5} == set(QUOTING_METHODS)


def test_refusals_and_incomplete_rows_are_counted_and_the_rest_is_scored(evaluate):
    output = evaluate([GERMAN, {"text": ARTICLE}], "--methods", "naive-bayes,lead").stdout
    assert "naive-bayes refused 1 of 1: The method `naive-bayes` works only on English" in output
    assert "no text or no summary: 1." in output


def test_the_report_has_plots_and_keeps_the_users_text_as_text(evaluate, tmp_path):
    markup = "<script>alert(1)</script> The dam opened."
    report = tmp_path / "report.html"
    evaluate([ROW | {"highlights": markup}], "--methods", "lead,tfidf", "--report", report)
    page = lxml.html.parse(report)
    assert [source[:18] for source in page.xpath("//@src")] == ["data:image/svg+xml"] * 2
    assert markup in page.xpath("//dd/text()")
    assert not page.xpath("//script")


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        ([], [], "no row with both"),
        ([ROW], ["--methods", "best"], "`method`: Input should be 'auto'"),
        ([ROW], ["--words", 9, "--sentences", 2], "Give one length"),
        ([ROW], ["--report", "no/such/folder.html"], "existing folder"),
        ([GERMAN], ["--methods", "naive-bayes"], "only on English"),
    ],
)
def test_a_run_that_can_score_nothing_says_why(evaluate, rows, flags, cause):
    with pytest.raises(GistmillError, match=cause):
        evaluate(rows, *flags)


def test_a_missing_extra_says_how_to_install_it(evaluate, monkeypatch):
    monkeypatch.setitem(sys.modules, "rouge_score", None)
    with pytest.raises(GistmillError, match=r'pip install "\.\[evaluate\]"'):
        evaluate([ROW])
