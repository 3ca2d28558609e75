import pytest
from playwright.sync_api import expect

from tests.e2e.browsing import accessibility_faults
from tests.e2e.editor import Editor
from tests.e2e.preview import Preview

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_main_screens_pass_axe(page, server, theme):
    def check():
        page.wait_for_function("() => document.getAnimations().every(each => each.playState != 'running')")
        assert accessibility_faults(page) == []

    key = server.json("POST", "/flows", {"example": "table-booking"})["key"]
    page.emulate_media(color_scheme=theme)
    page.goto("/")
    page.get_by_role("table").wait_for()
    check()

    page.get_by_role("link", name="Integrations").click()
    page.get_by_role("button", name="Connect Model").click()
    page.get_by_role("radiogroup", name="Provider").wait_for()
    check()

    page.goto(f"/flows/{key}")
    editor, preview = Editor(page), Preview(page)
    preview.panel.get_by_role("switch", name="You play the model").check()
    preview.say("A table for two on Monday")
    preview.call_as_model("book_table", Date="2027-03-08", People="2")
    expect(preview.model_turn).to_contain_text("The result is back")
    editor.open_settings("reserve")
    editor.field("URL").wait_for()
    check()

    editor.open_functions("host")
    editor.button("Edit book_table").click()
    editor.button("Save function").wait_for()
    check()
