"""Hands each effect to the service for its kind."""

from importlib.metadata import entry_points
from typing import Any

from flows.definition.values import Json, JsonObject, plain
from flows.engine.step import UNKNOWN_OUTCOME, StepError
from flows.services.chat.service import ChatService
from flows.services.http import HttpService
from flows.services.masking import mask
from flows.services.sandbox import Sandbox
from flows.services.service import Job, Service
from flows.services.versions import VersionFinder


class Services:
    def __init__(self) -> None:
        self.chat, self.http, self.sandbox = ChatService(), HttpService(), Sandbox()
        added = [entry.load()() for entry in entry_points(group="patchbay.services")]
        services: list[Service[Any]] = [self.chat, self.http, self.sandbox, VersionFinder(), *added]
        self._by_kind = {service.effect.kind: service for service in services}

    async def perform(self, kind: str, request: JsonObject, job: Job) -> Json:
        """The result as plain JSON with secrets masked. Raises only StepError."""
        if not (service := self._by_kind.get(kind)):
            raise StepError("internal", f"No installed service performs `{kind}`.")
        effect = service.effect.model_validate(request)
        try:
            result = await service.perform(effect, job)
        except StepError as error:
            raise StepError(error.kind, mask(plain(error.message), job.secrets)) from None
        except Exception as error:
            failure = StepError.unexpected(error)
            raise (failure if effect.repeatable else StepError(UNKNOWN_OUTCOME, failure.message)) from None
        try:
            return mask(plain(result), job.secrets if service.echoes_secrets else [])
        except ValueError as error:
            raise StepError("bad_output", f"The output cannot be kept: {error}.") from None

    async def close(self) -> None:
        for service in self._by_kind.values():
            await service.close()
