import gzip
import json

import pytest

from gistmill import GistmillError
from gistmill.evaluation.examples import read_examples

TEXT = 'The café opened, and "everyone" came.\nThe owner’s crème brûlée sold out by noon.'
SUMMARY = "The café opened."
QUOTED = '"' + TEXT.replace('"', '""') + '"'
LINE = json.dumps({"text": TEXT, "summary": SUMMARY}, ensure_ascii=False)
TABLE = f"id,article,highlights\n7,{QUOTED},{SUMMARY}\n"


def read(tmp_path, content, **columns):
    file = tmp_path / "data"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_examples(file, **columns))


@pytest.mark.parametrize(
    "content",
    [
        LINE,
        f"\ufeff{LINE}\r\n\r\n",
        gzip.compress(LINE.encode()),
        f"[\n  {LINE}\n]",
        TABLE,
        gzip.compress(TABLE.encode()),
        "\ufeff" + TABLE.replace("\n", "\r\n") + ",,\r\n",
        TABLE.encode("cp1252"),
        f"Text;Summary\n{QUOTED};{SUMMARY}",
        f"text, summary\n{QUOTED}, {SUMMARY}",
        f"text\tsummary\r\n{QUOTED}\t{SUMMARY}\r\n".encode("utf-16"),
    ],
    ids=range(11),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (example,) = read(tmp_path, content)
    assert (example.texts, example.references) == ([TEXT], [SUMMARY])


def test_a_cell_may_be_longer_than_the_csv_modules_default(tmp_path):
    (example,) = read(tmp_path, f"text,summary\n{'word ' * 40_000},Words.")
    assert len(example.texts[0]) == 200_000


def test_lists_hold_several_sources_and_several_references(tmp_path):
    row = {"title": "T", "texts": ["A.", "B."], "summary": "C.", "summaries": ["C.", "D."]}
    (example,) = read(tmp_path, json.dumps(row))
    assert (example.title, example.texts, example.references) == ("T", ["A.", "B."], ["C.", "D."])


def test_other_columns_can_be_named(tmp_path):
    (example,) = read(tmp_path, "Story,Gist\nA.,B.", text_column="Story", summary_column="gist")
    assert (example.texts, example.references) == (["A."], ["B."])


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        ("story,summary\nA.,B.", "invalid_request", "--text-column: story, summary"),
        (f"{LINE}\n{{oops", "corrupt_file", "line 2 is not JSON"),
        (f"{LINE}\n3", "corrupt_file", "line 2 is not a JSON object"),
        ("text,summary\nOne, two.,Two.", "corrupt_file", "line 2 has more cells"),
        ('text,summary\n"One, two.,Two.\nThree.,Four.', "corrupt_file", "double quote"),
        (gzip.compress(LINE.encode())[:-9], "corrupt_file", "damaged gzip"),
        (bytes(range(256)) * 9, "unsupported_format", "JSON Lines or CSV"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, code, cause):
    with pytest.raises(GistmillError, match=cause) as raised:
        read(tmp_path, content)
    assert raised.value.code == code
