import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browsing import enter_credentials
from tests.e2e.editor import Editor
from tests.support.documents import flow, message

pytestmark = pytest.mark.slow


def write(editor, text):
    editor.open_settings("hello")
    editor.field("Text").fill(text)


def stored_text(server, key):
    return server.json("GET", f"/flows/{key}")["steps"]["hello"]["text"]


def test_the_second_of_two_tabs_is_told_and_neither_loses_work(edit, server, console, new_page, admin_session):
    console.allow("status of 412")
    document = flow(hello=message("Hello")) | {"name": "Contested"}
    first = edit(document)
    tab = new_page(storage_state=admin_session)
    tab.goto(first.page.url)
    second = Editor(tab)
    second.open_settings("hello")

    write(first, "From the first")
    first.saved()
    second.field("Text").fill("From the second")
    expect(second.save_state).to_contain_text("Conflict")
    assert stored_text(server, document["key"]) == "From the first"

    second.button("Keep mine, save theirs as a copy").click()
    expect(second.save_state).to_have_text("Saved")
    keys = [each["key"] for each in server.json("GET", "/flows")["results"] if "Contested" in each["name"]]
    assert {key == document["key"]: stored_text(server, key) for key in keys} == {
        True: "From the second",
        False: "From the first",
    }


def test_work_done_without_a_connection_survives_a_reload_and_is_saved(edit, server, console):
    console.allow("ERR_FAILED")
    document = flow(hello=message("Hello"))
    editor = edit(document)
    page = editor.page
    page.route("**/api/v1/flows/*", lambda route: route.abort() if route.request.method == "PUT" else route.fallback())
    write(editor, "Written offline")
    expect(editor.save_state).to_contain_text("Connection lost")

    page.on("dialog", lambda warning: warning.accept())
    page.reload()
    expect(editor.card("hello")).to_contain_text("Written offline")
    page.unroute_all()
    expect(editor.save_state).to_have_text("Saved")
    assert stored_text(server, document["key"]) == "Written offline"


def test_an_ended_session_asks_for_the_password_and_then_saves(edit, server, console):
    console.allow("status of 401")
    document = flow(hello=message("Hello"))
    editor = edit(document)
    editor.open_settings("hello")
    editor.page.context.clear_cookies(name=re.compile("session"))
    editor.field("Text").fill("Still here")
    enter_credentials(editor.page)
    expect(editor.dialog).to_have_count(0)
    expect(editor.save_state).to_have_text("Saved")
    assert stored_text(server, document["key"]) == "Still here"
