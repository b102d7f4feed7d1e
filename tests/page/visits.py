"""What the page's tests do again and again."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import calls


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def text_box(page):
    return page.get_by_label("Text or link to summarize")


def sentences(page):
    return page.locator(".sentences .quotation .words")


def highlights(page):
    return page.get_by_label("Source text").locator("mark")


def choose(page, files):
    payloads = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        for name, content in files.items()
    ]
    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(payloads)


def open_job(page, service, job):
    """Open the job once it has succeeded, and return its result."""
    result = calls.result_of(service, job)
    page.goto(f"/#job={job['id']}")
    expect(highlights(page).first).to_be_attached()
    return result


def download(page, name):
    page.locator("summary", has_text="Download").click()
    with page.expect_download() as saving:
        button(page, name).click()
    return saving.value.path().read_text()


def newest_job(service):
    return service.http.get("/v1/jobs?limit=1").json()["jobs"][0]


def assert_accessible(page):
    findings = Axe().run(page)
    assert not findings.violations_count, findings.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
