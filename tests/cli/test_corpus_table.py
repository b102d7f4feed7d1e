import json

import pytest
from typer.testing import CliRunner

import gistmill
from gistmill.commands import build_app
from gistmill_engine.text.corpus import load_table
from tests import samples


def build(*sources, output):
    arguments = ["corpus-table", *map(str, sources), "--output", str(output)]
    return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)


def test_documents_and_rows_are_counted_and_a_bad_file_is_named(tmp_path):
    (tmp_path / "texts/.git").mkdir(parents=True)
    (tmp_path / "texts/.git/notes.txt").write_text("The dam.")
    (tmp_path / "texts/report.docx").write_bytes(samples.word_file())
    (tmp_path / "texts/broken.jsonl").write_text('{"text": "The dam."}\n{')
    (tmp_path / "rows.csv").write_text("id,text\n1,Dams and dams.\n2,Salmon and dams.")
    run = build(tmp_path / "texts", tmp_path / "rows.csv", output=tmp_path / "table")
    table = load_table(tmp_path / "table")
    assert (table.texts, table.frequencies) == (3, {"dam": 3, "salmon": 2})
    assert "Left out" in run.stderr
    assert "broken.jsonl" in run.stderr


def test_the_setting_chooses_the_table_and_a_rebuilt_one_is_used_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMILL_CORPUS_TABLE", str(tmp_path / "table"))
    text = "The violin is here. The salmon is here."
    for common, rare in [("salmon", "violin"), ("violin", "salmon")]:
        (tmp_path / "rows.jsonl").write_text(f"{json.dumps({'text': common})}\n" * 2)
        build(tmp_path / "rows.jsonl", output=tmp_path / "table")
        assert rare in gistmill.summarize(text, method="corpus-tfidf", sentences=1).summary


@pytest.mark.parametrize("content", [None, b"dam 3"])
def test_a_missing_or_wrong_table_says_how_to_build_one(tmp_path, monkeypatch, content):
    if content:
        (tmp_path / "table").write_bytes(content)
    monkeypatch.setenv("GISTMILL_CORPUS_TABLE", str(tmp_path / "table"))
    with pytest.raises(gistmill.GistmillError, match="gistmill corpus-table") as raised:
        gistmill.summarize(samples.ARTICLE, method="corpus-tfidf")
    assert raised.value.code == "missing_model"


def test_one_text_is_refused_and_the_old_table_is_kept(tmp_path):
    (tmp_path / "one.txt").write_text(samples.ARTICLE)
    (tmp_path / "table").write_text("old")
    with pytest.raises(gistmill.GistmillError, match="at least two texts"):
        build(tmp_path / "one.txt", output=tmp_path / "table")
    assert (tmp_path / "table").read_text() == "old"
