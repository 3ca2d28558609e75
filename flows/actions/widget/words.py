"""The chat's own words. `languages/` has a file for each language that is built in, besides English."""

from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field
from ruamel.yaml import YAML

from flows.definition.fields import ADVANCED, Settings
from flows.definition.flow import Locale

Word = Annotated[str, Field(min_length=1, max_length=300), ADVANCED]


class ChatWords(Settings):
    welcome: Word = "How can we help?"
    message: Word = "Write a message"
    send: Word = "Send"
    stop: Word = "Stop"
    attach: Word = "Attach files"
    remove: Word = "Remove {name}"
    close: Word = "Close"
    cancel: Word = "Cancel"
    restart: Word = "New chat"
    restart_question: Word = "Leave this chat and start a new one?"
    conversation: Word = "Conversation"
    latest: Word = "Go to the latest"
    you: Word = "You"
    assistant: Word = "Assistant"
    working: Word = "Working"
    waiting: Word = "This needs a check on our side. The answer will appear here."
    waiting_for_person: Word = "Waiting for a person to join."
    joined: Word = "{name} has joined the chat."
    ended: Word = "This chat has ended."
    reconnecting: Word = "Reconnecting…"
    retry: Word = "Try again"
    failed: Word = "Something went wrong. Please try again."
    unavailable: Word = "This chat is not available."
    sign_in: Word = "Please sign in to use this chat."
    too_fast: Word = "You are sending too quickly. Please wait a minute."
    too_long: Word = "This message is too long."
    over_budget: Word = "This chat has reached its limit for today. Please come back tomorrow."
    file_too_large: Word = "“{name}” is too large. A file can be at most {size}."
    too_many_files: Word = "That is too many files."
    helpful: Word = "Helpful"
    not_helpful: Word = "Not helpful"
    comment: Word = "Tell us more (optional)"
    thanks: Word = "Thank you for your feedback."
    sources: Word = "Sources"
    image: Word = "Image"
    chart: Word = "Chart"
    show_data: Word = "Show the data"
    no_rows: Word = "No rows."
    first_rows: Word = "The first {shown} of {total} rows."
    open: Word = "Open {host}"
    submit: Word = "Submit"
    decline: Word = "Decline"
    skip: Word = "Skip"
    not_accepted: Word = "That was not accepted. Please check your answers."
    yes: Word = "Yes"
    no: Word = "No"
    approve: Word = "Approve"
    edit: Word = "Edit"
    reject: Word = "Reject"
    reason: Word = "What should change? (optional)"
    step_waiting: Word = "To do"
    step_done: Word = "Done"
    step_failed: Word = "Failed"
    step_skipped: Word = "Not done"


class Translation(ChatWords):
    language: Locale = Field(examples=["nl"], description="Its words are under More settings.")
    title: str = Field("", max_length=80, description="The chat's title in this language.")


@cache
def built_in() -> dict[str, dict[str, str]]:
    paths = Path(__file__).with_name("languages").glob("*.yaml")
    return {"en": {}} | {path.stem: YAML(typ="safe").load(path) for path in paths}


def translate(wanted: list[str], own: list[Translation]) -> tuple[str, dict[str, str]]:
    """The first wanted language that there are words for, and those. `pt-BR` falls back on `pt`, and all on English."""
    given = {each.language.lower(): each.model_dump(exclude_unset=True, exclude={"language"}) for each in own}
    tags = (tag.strip().lower().replace("-", "_") for tag in wanted)
    candidates = (each for tag in tags for each in (tag, tag.partition("_")[0]))
    language = next((each for each in candidates if each in given or each in built_in()), "en")
    broad = language.partition("_")[0]
    return language, built_in().get(broad, {}) | given.get(broad, {}) | given.get(language, {})
