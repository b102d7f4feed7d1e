"""What the page's tests do again and again."""

from itertools import count

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import calls

# The browser maps this name to loopback, but trusts it no more than any other host.
NETWORK_NAME = "gistmill.test"

STARTS_IN_VIEW = """async element => {
    for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
    const { left, top, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + 3, top + Math.min(height / 2, 12)));
}"""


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


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")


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


def copied(page, name):
    copy(page, name)
    return page.evaluate("navigator.clipboard.readText()")


def wait_for_draft(page):
    """The browser's storage works in order, so what it reads now comes after what was written."""
    page.evaluate("import('./page/scripts/draft.js').then(draft => draft.jobsWithDrafts())")


def slow_uploads(page):
    """Returns what makes them quick again."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    quick = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", quick | {"uploadThroughput": 20_000})
    return lambda: network.send("Network.emulateNetworkConditions", quick)


def assert_every_citation_lands(page, tab):
    """Each in a view that is drawn afresh, when the source's sheets have only estimated heights."""
    quotations = page.locator(".tab:not([hidden]) .quotation")
    current = page.get_by_label("Source text").locator("[aria-current]").first
    for index in count():
        page.evaluate("dispatchEvent(new Event('hashchange'))")
        button(page, tab).click()
        expect(quotations.first).to_be_visible()
        page.locator(".tab details").evaluate_all("all => all.forEach(one => one.open = true)")
        quotations.nth(index).click()
        expect(current).to_be_attached()
        assert current.evaluate(STARTS_IN_VIEW), f"{tab} {index} is missed"
        if index + 1 == quotations.count():
            return


def names_listed(http):
    return [job["name"] for job in http.get("/v1/jobs").json()["jobs"]]


def newest_job(service):
    return service.http.get("/v1/jobs?limit=1").json()["jobs"][0]


def assert_accessible(page):
    findings = Axe().run(page)
    assert not findings.violations_count, findings.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
