"""The main flow in a second browser."""

import pytest

from dev.processes import wait_until
from tests import calls
from tests.page.actions import STARTS_IN_VIEW, newest_job
from tests.page.files import report
from tests.page.firefox import firefox_tab

pytestmark = pytest.mark.xdist_group("page")

ENTER, HOME, RIGHT = "\ue007", "\ue011", "\ue014"


@pytest.fixture
def tab(tmp_path_factory):
    with firefox_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened
    assert not opened.faults


def test_from_signing_in_to_a_cited_summary(tab, service, tmp_path):
    def assert_lands(*quotation):
        tab.click(*quotation)
        current, _ = tab.find(".source-text [aria-current]")
        assert tab.evaluate(f"({STARTS_IN_VIEW})({current})")

    (file := tmp_path / "report.md").write_bytes(report())
    tab.do("browsingContext.setViewport", viewport={"width": 1280, "height": 800})
    tab.do("browsingContext.navigate", url=service.url, wait="complete")
    tab.click("[type=password]")
    tab.type(service.key + ENTER)
    tab.do("input.setFiles", element=tab.find("[type=file]")[1], files=[str(file)])
    tab.find(".files li", "report.md")
    tab.evaluate("import('./page/scripts/draft.js').then(draft => draft.jobsWithDrafts())")
    tab.do("browsingContext.reload", wait="complete")
    tab.click("button", "Summarize")
    tab.find(".source-text mark")
    result = calls.result_of(service, newest_job(service))
    assert tab.texts(".sentences .words") == [part["text"] for part in result["sentences"]]
    assert_lands(".sentences .quotation", "", -1)

    tab.evaluate("document.querySelector('.length input').focus()")
    tab.type(HOME + RIGHT + RIGHT)
    wait_until(lambda: len(tab.texts(".sentences .words")) == 3)
    tab.click("button", "Copy")
    tab.click("button", "With citations")
    tab.find(".toast", "Copied.")

    tab.do("browsingContext.setViewport", viewport={"width": 390, "height": 844})
    tab.click("button", "Chapters")
    assert_lands(".chapters .quotation", "Part 6")
    tab.click("button", "Back to summary")
    wait_until(lambda: "Part 6" in tab.evaluate("document.activeElement.textContent")[:10])
