"""The Responses API, used without state on the provider's side."""

from collections.abc import Iterator

from flows.definition.values import JsonObject, encodable
from flows.services.chat.dialect import BrokenStreamError, Dialect, without_unset
from flows.services.chat.prompt import Prompt
from flows.services.integrations.model import ModelConfig
from flows.steps.effects import ModelCall, ModelReply


class Responses(Dialect):
    path = "/responses"

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self._words: list[str] = []
        self._items: list[JsonObject] = []
        self._response: JsonObject = {}

    def body(self, prompt: Prompt) -> JsonObject:
        return without_unset(
            {
                "model": self.config.model,
                "instructions": prompt.system,
                "input": [part for item in prompt.history for part in self._input(item)],
                # Strict mode would make every optional parameter required.
                "tools": [
                    {
                        "type": "function",
                        "name": f.name,
                        "description": f.description,
                        "parameters": f.parameters,
                        "strict": False,
                    }
                    for f in prompt.functions
                ],
                "stream": True,
                "store": False,
                "temperature": self.config.temperature,
                "max_output_tokens": self.config.max_tokens,
            }
        )

    def _input(self, item: JsonObject) -> Iterator[JsonObject]:
        if item["role"] == "tool":
            yield {"type": "function_call_output", "call_id": item["call"], "output": item["text"]}
            return
        replay = self.replay_of(item)
        yield from replay.get("reasoning", [])
        if item["text"]:
            yield without_unset({"role": item["role"], "content": self.content_of(item), "phase": replay.get("phase")})
        for call in item.get("calls", []):
            yield {"type": "function_call", "call_id": call["id"], "name": call["name"], "arguments": call["arguments"]}

    def parts(self, text: str, images: list[str]) -> list[JsonObject]:
        shown = ({"type": "input_image", "image_url": url, "detail": "auto"} for url in images)
        return [{"type": "input_text", "text": text}, *shown]

    def feed(self, event: JsonObject) -> str:
        words = ""
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                words = event["delta"]
            case "response.output_item.added" if event["item"].get("type") == "message" and any(self._words):
                words = "\n\n"
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.completed" | "response.incomplete":
                self.finished, self._response = True, event["response"]
            case "response.failed":
                raise BrokenStreamError.of(event["response"].get("error"))
            case kind if kind == "error" or event.get("error"):
                raise BrokenStreamError.of(event.get("error") or event)
        self._words.append(words)
        return words

    def reply(self) -> ModelReply:
        items = self._items or self._response.get("output") or []
        calls = [
            ModelCall(
                id=item.get("call_id") or "",
                name=item["name"],
                arguments=item.get("arguments") or "",
                cut_off=item.get("status") in ("incomplete", "in_progress"),
            )
            for item in items
            if item.get("type") == "function_call"
        ]
        # Nothing is stored, so a reasoning item can only go back with its encrypted content.
        reasoning = [
            {name: item.get(name, []) for name in ("type", "id", "summary", "encrypted_content")}
            for item in items
            if item.get("type") == "reasoning" and item.get("encrypted_content")
        ]
        phase = next((item["phase"] for item in reversed(items) if item.get("phase")), None)
        usage = self._response.get("usage") or {}
        return ModelReply(
            text=encodable("".join(self._words)),
            calls=calls,
            replay=self.signed(without_unset({"reasoning": reasoning, "phase": phase})),
            usage=without_unset({name: usage.get(name) for name in ("input_tokens", "output_tokens")}),
        )
