import subprocess

from dev.stack import GISTMILL
from tests.calls import result_of, submit, upload
from tests.engine.insights.test_minutes import MEETING
from tests.engine.insights.test_themes import PILE


def test_minutes_come_over_http_and_in_the_export(stack):
    job = submit(stack, text=MEETING, include=["minutes"])
    assert result_of(stack, job)["minutes"]["actions"][0]["owner"] == "Tom Becker"
    assert "## Actions" in stack.http.get(f"/v1/jobs/{job['id']}/export?format=md").text


def test_themes_come_from_an_upload(stack):
    job = upload(stack, "rows.csv", "\n".join(["review", *PILE]).encode(), include="themes")
    assert [theme["count"] for theme in result_of(stack, job)["themes"]] == [20, 12, 9]


def test_the_command_prints_minutes_and_themes():
    command = [GISTMILL, "summarize", "-", "--include", "minutes", "--include", "themes"]
    printed = subprocess.run(command, input=MEETING, capture_output=True, text=True).stdout
    assert "Actions:\n- Tom Becker, due Thursday: Write up the migration plan" in printed
    assert "\nThemes:\n" in printed
