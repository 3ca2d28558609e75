import re

import pytest
from playwright.sync_api import expect

from tests.e2e.preview import Preview
from tests.support.documents import agent_flow, flow, message, request
from tests.support.peers import Gate, calls, says

LONG_ID = 9007199254740993123


@pytest.fixture
def preview(page):
    return Preview(page)


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.open()


def test_words_stream_and_a_reload_loses_nothing(edit, preview, model, gate):
    model.script = [says("Good ", gate, "evening.")]
    edit(agent_flow())
    preview.say("Hello")
    expect(preview.replies).to_contain_text(["Good"])
    preview.box.fill("Half a thought")

    preview.page.reload()
    expect(preview.replies).to_contain_text(["Good"])
    expect(preview.box).to_have_value("Half a thought")
    gate.open()
    expect(preview.replies).to_contain_text(["Good evening."])
    assert len(model.requests) == 1


def test_stop_ends_the_turn_and_restart_takes_the_edited_draft(edit, preview, model, gate):
    model.script = [says("Let me think", gate), says("Still here.")]
    editor = edit(agent_flow())
    preview.say("Hello")
    expect(preview.replies).to_contain_text(["Let me think"])
    preview.button("Stop").click()
    expect(preview.transcript).to_contain_text("Stopped")
    preview.say("Are you there?")
    expect(preview.replies.last).to_contain_text("Still here.")

    editor.open_settings("host")
    editor.field("Instructions and Context").fill("Be brief.")
    preview.button("Restart").click()
    expect(preview.replies).to_have_count(0)
    model.script = [says("Hi.")]
    preview.say("Hello again")
    expect(preview.replies).to_contain_text(["Hi."])
    assert "Be brief." in model.told("system")[0]
    assert model.told("user") == ["Hello again"]


def test_a_call_lights_its_path_and_shows_its_values(edit, preview, model, business):
    business.routes["/orders"] = (200, {"id": LONG_ID})
    model.script = [calls("find", order=LONG_ID), says("Found.")]
    lookup = request(f"{business.url}/orders", "GET", save_as="order")
    editor = edit(agent_flow({"find": "lookup", "cancel": "sorry"}, lookup=lookup, sorry=message("Sorry")))
    preview.say("Where is my order?")
    expect(preview.replies).to_contain_text(["Found."])

    for step in ["calls", "on_find", "lookup"]:
        expect(editor.lit(step)).to_have_attribute("data-trail", "passed")
    expect(editor.connection("calls", "find").locator("[data-state=taken]")).to_have_count(1)
    expect(editor.lit("on_cancel")).not_to_have_attribute("data-trail", "passed")
    preview.call("find").locator("summary").click()
    expect(preview.call("find")).to_contain_text(re.compile(rf"\d m?s.*Arguments.*{LONG_ID}.*Result.*{LONG_ID}"))
    expect(preview.variables).to_contain_text(str(LONG_ID))


def test_a_failed_step_turns_red_and_starting_values_mend_it(edit, preview):
    editor = edit(flow(greet=message("Hello, {{ customer }}.")))
    preview.button("Start chat").click()
    expect(editor.lit("greet")).to_have_attribute("data-trail", "failed")
    expect(preview.transcript).to_contain_text("customer")

    preview.button("Set starting values").click()
    editor.dialog.get_by_label("Name of variable 1").fill("customer")
    editor.dialog.get_by_label("Value of variable 1").fill("Ada")
    editor.dialog.get_by_role("button", name="Done").click()
    preview.button("Start again").click()
    expect(preview.replies).to_contain_text(["Hello, Ada."])
    expect(editor.lit("greet")).to_have_attribute("data-trail", "passed")


def test_a_message_written_while_disconnected_is_sent_once(edit, preview, page):
    sockets, line = [], {"up": True}

    def relay(socket):
        sockets.append(socket)
        if line["up"]:
            socket.connect_to_server()

    page.route_web_socket("**/ws/**", relay)
    edit(flow(ask={"type": "ask", "text": "Name?", "save_as": "name", "next": "hi"}, hi=message("Hi, {{ name }}.")))
    preview.button("Start chat").click()
    expect(preview.replies).to_contain_text(["Name?"])
    line["up"] = False
    sockets[-1].close()
    preview.say("Ada")
    line["up"] = True
    page.reload()
    expect(preview.replies).to_contain_text(["Name?", "Hi, Ada."])
    expect(preview.transcript.locator("[data-from=user]")).to_have_count(1)


def test_markdown_is_drawn_but_runs_and_loads_nothing(edit, preview, business):
    text = f"**Bold** <img src=x onerror=alert(1)> ![logo]({business.url}/logo.png) [press](javascript:alert(1))"
    edit(flow(hello=message(text)))
    preview.button("Start chat").click()
    expect(preview.replies.locator("strong")).to_have_text("Bold")
    expect(preview.replies).to_contain_text("<img src=x")
    expect(preview.replies.locator("img")).to_have_count(0)
    expect(preview.replies.get_by_role("link")).to_have_text(["Image: logo"])
    expect(preview.replies).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert business.requests == []
