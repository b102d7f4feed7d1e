import pytest
from playwright.sync_api import expect

from tests import calls
from tests.page.actions import assert_accessible, button, choose, copied, newest_job, open_job
from tests.page.files import COMPLAINTS

pytestmark = pytest.mark.xdist_group("page")

MEETING = """Ana: Good morning, everyone, and thanks for joining.
Ben: We looked at both suppliers for the new pumps last week.
Ana: We decided to order the pumps from Harbour Mills.
Ana: Ben, can you send the signed order by Friday?
Ben: Yes, I will send the signed order by Friday.
Ana: Thanks, that is all for today.
"""


def test_minutes_are_one_choice_away_and_copy_into_an_email(page):
    choose(page, {"meeting.txt": MEETING.encode()})
    page.get_by_role("radio", name="Minutes").check()
    button(page, "Summarize").click()
    action = page.locator(".minutes li", has_text="signed order").first
    expect(action.locator(".tags bdi").first).to_have_text("Ben")
    action.locator(".quotation").first.click()
    expect(page.locator("mark[aria-current]")).to_contain_text("signed order")
    assert_accessible(page)
    decisions, actions = copied(page, "As bullets").split("\n\n")
    assert decisions.startswith("Decisions\n- ")
    assert "Harbour Mills" in decisions
    assert actions.startswith("Actions\n- Ben")
    assert "Friday" in actions
    assert copied(page, "With citations").splitlines()[1] == f"{decisions.splitlines()[1]} (Ana)"


def test_a_text_with_no_decision_says_so(page, service):
    open_job(page, service, calls.submit(service, text="The sky is blue. The grass is green."))
    button(page, "Minutes").click()
    expect(page.get_by_text("No decision or action was found.")).to_be_visible()


def test_a_themes_bar_opens_its_rows(page, service):
    rows = [
        line.format(n) for size, line in enumerate(COMPLAINTS) for n in range(2, 32 - 15 * size)
    ]
    choose(page, {"tickets.csv": "\n".join(["text", *(f'"{row}"' for row in rows)]).encode()})
    page.get_by_role("radio", name="Themes").check()
    button(page, "Summarize").click()
    bars = page.locator(".theme summary")
    expect(bars.first).to_be_visible()
    themes = calls.result_of(service, newest_job(service))["themes"]
    expect(bars.locator("bdi")).to_have_text([theme["title"] for theme in themes])
    widths = [bar.bounding_box()["width"] for bar in bars.locator(".bar").all()]
    assert widths[-1] / widths[0] == pytest.approx(15 / 30, abs=0.01)
    bars.first.click()
    page.get_by_role("button", name="Show more").click()
    members = page.locator(".theme li .quotation")
    expect(members).to_have_text(rows[:30])
    members.last.click()
    expect(page.locator("mark[aria-current]")).to_have_text(rows[29])
    assert_accessible(page)
    assert copied(page, "As bullets").startswith(f"- {themes[0]['title']} (30, 67%")
