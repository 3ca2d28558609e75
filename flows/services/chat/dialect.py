"""What the two APIs have in common."""

from typing import ClassVar

from flows.definition.values import Json, JsonObject
from flows.services.chat.prompt import Prompt
from flows.services.integrations.model import ModelConfig
from flows.steps.effects import ModelReply


class BrokenStreamError(Exception):
    """The reply began and did not finish, so asking again may help."""

    @classmethod
    def of(cls, error: Json) -> "BrokenStreamError":
        return cls(str(error.get("message", error) if isinstance(error, dict) else error))


class Dialect:
    """Writes one request, and assembles its streamed reply."""

    path: ClassVar[str]

    def __init__(self, config: ModelConfig) -> None:
        self.config = config
        self.finished = False
        # Reasoning goes back only to the model that wrote it.
        self.author = f"{config.api} {config.base_url} {config.model}"

    def body(self, prompt: Prompt) -> JsonObject:
        raise NotImplementedError

    def feed(self, event: JsonObject) -> str:
        """Take in one event, and return the words that it adds."""
        raise NotImplementedError

    def reply(self) -> ModelReply:
        raise NotImplementedError

    def content_of(self, item: JsonObject) -> Json:
        """A message's text or, when it has images that the model can see, its parts."""
        if not (images := item.get("images")):
            return item["text"]
        if not self.config.takes_images:
            return f"{item['text']}\n[You cannot see images. Say so if it matters.]"
        return self.parts(item["text"], images)

    def parts(self, text: str, images: list[str]) -> list[JsonObject]:
        raise NotImplementedError

    def signed(self, replay: JsonObject) -> JsonObject:
        return {self.author: replay} if replay else {}

    def replay_of(self, item: JsonObject) -> JsonObject:
        replay: JsonObject = item.get("replay", {}).get(self.author, {})
        return replay


def without_unset(options: JsonObject) -> JsonObject:
    return {name: value for name, value in options.items() if value is not None and value != []}
