"""What the page's tests do again and again."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import calls

# The browser maps this name to loopback, but trusts it no more than any other host.
NETWORK_NAME = "gistmill.test"


def on_the_network(service):
    return service.url.replace("127.0.0.1", NETWORK_NAME)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def text_box(page):
    return page.get_by_label("Text or link to summarize")


def sentences(page):
    return page.locator(".sentences .quotation .words")


def highlights(page):
    return page.get_by_label("Source text").locator("mark")


def drop(page, texts):
    data = page.evaluate_handle(
        """texts => {
            const data = new DataTransfer();
            for (const name in texts)
                data.items.add(new File([texts[name]], name, {lastModified: 0}));
            return data;
        }""",
        texts,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": data})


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


def copy(page, name):
    button(page, "Copy").click()
    button(page, name).click()


def download(page, name):
    button(page, "Download").click()
    with page.expect_download() as saving:
        button(page, name).click()
    return saving.value.path().read_text()


def made_again(page, action, has):
    """The transient job that `action` starts, known by the option that it `has`."""

    def is_it(response):
        return (
            "/v1/jobs?wait" in response.url
            and has.items() <= response.request.post_data_json.items()
        )

    with page.expect_response(is_it) as answer:
        action()
    return answer.value.json()


def expire(service, job):
    """Remove a transient job, as the server does an hour after it ends."""
    service.http.delete(f"/v1/jobs/{job['id']}").raise_for_status()


def newest_job(service):
    return service.http.get("/v1/jobs?limit=1").json()["jobs"][0]


def assert_accessible(page):
    findings = Axe().run(page)
    assert not findings.violations_count, findings.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
