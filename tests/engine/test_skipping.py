import pytest

import gistmill
from gistmill_shared.schemas.methods import QUOTING_METHODS
from tests import samples


@pytest.fixture
def broken(tmp_path):
    (file := tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    return file


@pytest.mark.parametrize("method", QUOTING_METHODS)
def test_a_skipped_source_keeps_its_place_and_is_named(broken, method):
    include = ["chapters", "sentiment", "scores"]
    result = gistmill.summarize(
        [broken, samples.ARTICLE, broken], skip_failed=True, method=method, include=include
    )
    assert {sentence.source for sentence in result.sentences} == {1}
    assert [source.format for source in result.sources] == ["unread", "text", "unread"]
    assert [warning.code for warning in result.warnings] == ["source_failed"] * 2
    assert "broken.pdf" in result.warnings[0].message


def test_questions_and_minutes_pass_over_it(broken):
    asked = {"questions": ["When did the dam open?"], "include": ["minutes", "themes"]}
    result = gistmill.summarize([broken, samples.ARTICLE], skip_failed=True, **asked)
    assert result.answers[0].sentences[0].source == 1


@pytest.mark.parametrize(("others", "skips"), [([], True), ([samples.ARTICLE], False)])
def test_the_job_fails_if_all_do_or_it_was_not_asked(broken, others, skips):
    with pytest.raises(gistmill.GistmillError) as raised:
        gistmill.summarize([*others, broken], skip_failed=skips)
    assert raised.value.code == "corrupt_file"
