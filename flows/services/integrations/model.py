from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field
from yarl import URL

from flows.definition.fields import ADVANCED, Hint, Seconds
from flows.services.integrations.config import NO_SECRET, Address, Config, Preset, Secret

if TYPE_CHECKING:
    from flows.services.registry import Services

OPENAI_URL = "https://api.openai.com/v1"
_SEEING = (".api.openai.com", ".openai.azure.com", ".api.anthropic.com", ".generativelanguage.googleapis.com")


class ModelConfig(Config):
    """A chat model behind an OpenAI-compatible API, hosted or on your own machine."""

    kind = "model"
    label = "Model"
    presets = (
        Preset("OpenAI", {"base_url": OPENAI_URL, "api": "responses"}, "Make a key at platform.openai.com."),
        Preset(
            "Azure OpenAI",
            {"base_url": "https://YOUR-RESOURCE.openai.azure.com/openai/v1", "api": "responses"},
            "Put your resource's name in the address. The model is the name of your deployment.",
        ),
        Preset("Anthropic", {"base_url": "https://api.anthropic.com/v1"}, "Make a key in the Claude Console."),
        Preset(
            "Gemini",
            {"base_url": "https://generativelanguage.googleapis.com/v1beta/openai"},
            "Make a key in Google AI Studio.",
        ),
        Preset("OpenRouter", {"base_url": "https://openrouter.ai/api/v1"}, "A model is named maker/model."),
        Preset("Ollama", {"base_url": "http://localhost:11434/v1"}, "No key. Pull a model that supports tools."),
        Preset(
            "llama.cpp",
            {"base_url": "http://localhost:8080/v1", "model": "local"},
            "No key. Start llama-server with --jinja.",
        ),
        Preset(
            "vLLM",
            {"base_url": "http://localhost:8000/v1"},
            "Start it with --enable-auto-tool-choice and a --tool-call-parser, on a port that Patchbay does not use.",
        ),
        Preset("Other", {"base_url": "https://YOUR-SERVER/v1"}, "Any server with OpenAI's Chat Completions API."),
    )

    base_url: Address = Field(OPENAI_URL, title="Address")
    model: str = Field(min_length=1, description="Its name, as the provider spells it.")
    api_key: Secret = Field(NO_SECRET, title="API key")
    images: Literal["auto", "yes", "no"] = Field(
        "auto",
        title="Sees images",
        description="Whether attached images are sent. `auto` is yes for OpenAI, Azure OpenAI, Anthropic and Gemini.",
    )
    api: Annotated[Literal["chat", "responses"], ADVANCED] = Field(
        "chat", title="API", description="Chat Completions, or the Responses API that newer OpenAI models need."
    )
    fallback: Annotated[str | None, ADVANCED, Hint(widget="integration", kind="model")] = Field(
        None, title="Fallback model", description="Takes a call that this model fails."
    )
    temperature: Annotated[float | None, ADVANCED] = Field(None, ge=0, le=2, description="Not sent when empty.")
    max_tokens: Annotated[int | None, ADVANCED] = Field(
        None, ge=1, title="Longest reply, in tokens", description="Not sent when empty."
    )
    context_window: Annotated[int | None, ADVANCED] = Field(
        None,
        ge=1000,
        title="Context window, in tokens",
        description="A history that nears it is summarised. When empty, that waits until the provider refuses one.",
    )
    input_price: Annotated[float | None, ADVANCED] = Field(
        None, ge=0, title="Price of a million input tokens", description="For the costs in traces, in any one currency."
    )
    output_price: Annotated[float | None, ADVANCED] = Field(None, ge=0, title="Price of a million output tokens")
    report_usage: Annotated[bool, ADVANCED] = Field(
        True, title="Ask for token counts", description="Turn off for a server that refuses stream_options."
    )
    timeout: Annotated[Seconds, ADVANCED] = Field(180, description="The longest that one call may take, retries too.")

    @property
    def takes_images(self) -> bool:
        # A model that takes none refuses every request of a conversation that has one.
        return self.images == "yes" or (self.images == "auto" and f".{URL(self.base_url).host}".endswith(_SEEING))

    def cost_of(self, usage: dict[str, int]) -> float | None:
        prices = {"input_tokens": self.input_price, "output_tokens": self.output_price}
        parts = [usage.get(name, 0) * price / 1e6 for name, price in prices.items() if price is not None]
        return sum(parts) if parts else None

    async def test(self, services: "Services") -> str:
        return await services.chat.test(self)
