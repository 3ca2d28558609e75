import pytest
from playwright.sync_api import expect, sync_playwright

from flows.services.browser.chromium import installed_chromium
from tests.e2e.browsing import Console, create_admin
from tests.e2e.editor import Editor
from tests.e2e.inbox import Inbox

PATIENCE_MS = 20_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed_chromium())


@pytest.fixture(scope="package")
def server(new_server):
    """Not the other tests' server, whose flows and integrations would fill the pages."""
    with new_server() as server:
        yield server


@pytest.fixture(scope="package")
def admin_session(browser, server):
    with browser.new_context() as context:
        create_admin(context.new_page(), server)
        return context.storage_state()


@pytest.fixture
def console():
    """Fails the test if a tab logged an error that `console.allow(…)` did not announce."""
    console = Console()
    yield console
    assert console.unexpected == []


@pytest.fixture
def new_page(browser, server, console):
    """Opens a tab in a browser profile of its own, signed out. It takes the options of Playwright's `new_context`."""
    contexts = []

    def open_tab(**options):
        defaults = {"base_url": server.url, "viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
        context = browser.new_context(**defaults | options)
        context.set_default_timeout(PATIENCE_MS)
        console.watch(context)
        contexts.append(context)
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page, admin_session):
    """A blank tab, signed in as an admin."""
    return new_page(storage_state=admin_session)


@pytest.fixture
def edit(page, server):
    """Stores a flow document and opens it in the editor."""

    def open_editor(document):
        server.json("PUT", f"/flows/{document['key']}", document)
        page.goto(f"/flows/{document['key']}")
        return Editor(page)

    return open_editor


@pytest.fixture
def inbox(new_page, admin_session):
    """The inbox, in a tab of its own."""
    return Inbox(new_page(storage_state=admin_session))
