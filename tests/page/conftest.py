import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from dev.stack import Stack
from tests.page.actions import NETWORK_NAME, on_the_network

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {NETWORK_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE_MS = 90_000


@pytest.fixture(scope="session")
def service():
    # So that no job downloads the default language model.
    models = {"rewriting_model": "google-t5/t5-small", "llm_model": "none.gguf"}
    with Stack("embedded", quick_workers=1, **models) as running:
        yield running


# Playwright keeps an event loop running in this thread, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "The page's tests need Chromium on PATH."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def device():
    return {
        "viewport": {"width": 1280, "height": 800},
        "permissions": ["clipboard-read", "clipboard-write"],
    }


@pytest.fixture
def visitor(browser, service, device):
    """A fresh browser tab. Any script error, policy violation or leak fails the test."""
    faults, addresses = [], []
    with browser.new_context(base_url=service.url, **device) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        yield context.new_page()
    assert not faults
    ours = (service.url, on_the_network(service))
    assert all(address.removeprefix("blob:").startswith(ours) for address in addresses)
    assert not any(service.key in address for address in addresses)


@pytest.fixture
def page(visitor, service):
    """The first screen, signed in."""
    visitor.goto(f"/#key={service.key}")
    expect(visitor.get_by_role("button", name="Summarize")).to_be_visible()
    return visitor
