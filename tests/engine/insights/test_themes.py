from itertools import product

import pytest
from huggingface_hub import constants

from gistmill_engine.context import Source
from gistmill_engine.insights import themes as module
from gistmill_engine.pipeline import run
from gistmill_engine.summary import summarize
from gistmill_shared.exports import export
from gistmill_shared.schemas.options import Options
from tests.reading import Watching, documents

THEMES = Options(include=["themes"])


def rows(subjects, remarks):
    return [f"{subject} {remark}" for subject, remark in product(subjects, remarks)]


LATE = rows(
    ["My parcel", "The order", "Our delivery", "The package"],
    ["has not arrived.", "is two weeks late.", "never arrived.", "is late again.", "is overdue."],
)
CRASHES = rows(
    ["The app", "Your app", "The new version"],
    ["crashes on startup.", "keeps crashing.", "freezes and quits.", "crashes when I save."],
)
PRAISE = rows(
    ["The staff", "Your support staff", "The people at the desk"],
    ["were wonderful.", "were very friendly.", "were friendly and helpful."],
)
STRAYS = ["Who won the chess final?", "Photosynthesis needs light.", "12345"]
PILE = LATE + CRASHES + PRAISE + STRAYS


def table(context, texts, name="rows.csv"):
    file = context.scratch() / name
    file.write_text("review\n" + "".join(f'"{text}"\n' for text in texts))
    return Source(name, file=file)


def members(theme, texts):
    text = "\n\n".join(texts)
    return [text[each.start : each.end] for each in theme.members]


def test_rows_are_counted_by_theme_and_strays_are_left_out(context):
    themes = run([table(context, PILE)], THEMES, context).result.themes
    assert [members(theme, PILE) for theme in themes] == [LATE, CRASHES, PRAISE]
    assert [(theme.count, theme.sentiment) for theme in themes] == [
        (20, "negative"),
        (12, "negative"),
        (9, "positive"),
    ]
    assert themes[0].share == pytest.approx(20 / len(PILE), abs=1e-4)
    assert "crash" in themes[1].title
    assert "staff" in themes[2].title.lower()
    assert len({own.text for own in themes[0].sentences} & set(LATE)) == 3


def test_a_title_is_what_the_members_share_and_not_one_members_story(context):
    faults = [
        "My meter's display is blank.",
        "The new meter has stopped sending readings.",
        "Nobody came to install the smart meter.",
        "The meter makes a buzzing noise and shows an error.",
    ]
    themes = run([table(context, faults + CRASHES[:3])], THEMES, context).result.themes
    assert (themes[0].title, themes[0].count) == ("Meter problems", 4)


def test_repeated_rows_all_count(context):
    themes = run([table(context, [LATE[0]] * 40 + [CRASHES[0]] * 7)], THEMES, context).result.themes
    assert [(theme.title, theme.count) for theme in themes] == [
        ("Parcel not arrived", 40),
        ("App crashes on startup", 7),
    ]


def test_rows_from_one_template_are_one_theme(context):
    late = [f"My parcel arrived {n} days late, and the courier never called." for n in range(2, 32)]
    twice = [f"I was charged twice on my card for order {n}, and want a refund." for n in range(22)]
    themes = run([table(context, late + twice)], THEMES, context).result.themes
    assert [theme.count for theme in themes] == [30, 22]


def test_each_message_of_a_thread_is_one_member(context):
    thread = "".join(
        f"From: Ana <ana@example.org>\nDate: Mon, {day} Mar 2025 09:00:00 +0000\n"
        f"Subject: Help\n\n{text}\n\nIt is urgent, number {day}.\n\n"
        for day, text in enumerate(LATE[:4] + CRASHES[:3], 1)
    )
    assert [each.count for each in summarize(documents(thread), THEMES, context).themes] == [4, 3]


def test_each_of_many_sources_is_one_member(context):
    texts = [f"{text}\n\nPlease help." for text in LATE[:4] + CRASHES[:3]]
    themes = summarize(documents(*texts), THEMES, context).themes
    assert [[each.source for each in theme.members] for theme in themes] == [
        [0, 1, 2, 3],
        [4, 5, 6],
    ]
    assert (themes[0].members[0].start, themes[0].members[0].end) == (0, len(texts[0]))


def test_rows_past_the_sample_join_their_theme_with_progress(context, monkeypatch):
    monkeypatch.setattr(module, "_SAMPLE", 25)
    monkeypatch.setattr(module, "_QUICK_WORDS", 100)
    watching = Watching(context)
    themes = run([table(context, PILE)], THEMES, watching).result.themes
    assert [theme.count for theme in themes] == [20, 12, 9]
    assert watching.is_slow
    assert watching.fractions["summarizing"][-1] == 1


@pytest.mark.parametrize("text", ["One remark.", "1\n\n2\n\n3", "\n\n".join(STRAYS)])
def test_what_is_no_pile_has_no_themes(context, text):
    result = summarize(documents(text), THEMES, context)
    assert result.themes == []
    assert "often enough to be a theme" in export("md", result, lambda: None)


def test_without_the_model_rows_are_matched_by_words(context, web, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", web.url + "/{filename}")
    texts = rows(["The parcel", "My parcel"], ["is late.", "came late."]) + CRASHES[:2]
    result = run(
        [table(context, texts)], THEMES, Watching(context, model_dir=tmp_path / "models")
    ).result
    assert [warning.code for warning in result.warnings] == ["missing_model"]
    assert [theme.count for theme in result.themes] == [4, 2]


def test_the_markdown_has_titles_counts_and_quotes(context):
    result = run([table(context, PILE)], THEMES, context).result
    first = result.themes[0]
    expected = f"- **{first.title}**: 20 (45%), negative\n  - “{first.sentences[0].text}”\n"
    assert expected in export("md", result, lambda: None)
