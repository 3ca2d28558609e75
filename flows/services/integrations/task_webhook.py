"""Webhooks as the Standard Webhooks specification has them."""

import base64
import contextlib
import hmac
import time
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, SecretStr, field_validator
from yarl import URL

from flows.definition.fields import ADVANCED, Seconds
from flows.definition.values import dump
from flows.services.integrations.channel import Channel, Notice, UndeliveredError
from flows.services.integrations.config import Address, Secret
from flows.services.outbound import Request
from flows.services.retries import pause_before_retry

if TYPE_CHECKING:
    from flows.services.registry import Services

_HOW = "`echo whsec_$(openssl rand -base64 32)`"


def _key_in(secret: SecretStr) -> bytes:
    return base64.b64decode(secret.get_secret_value().strip().removeprefix("whsec_"), validate=True)


class TaskWebhook(Channel):
    """Posts each new task to your system, signed as Standard Webhooks specifies."""

    kind = "task_webhook"
    label = "Task webhook"
    address_fields = ("url",)

    url: Address = Field(title="URL", examples=["https://example.com/hooks/patchbay"])
    secret: Secret = Field(title="Signing secret", description=f"The receiver needs it too. Make one with {_HOW}.")
    timeout: Annotated[Seconds, ADVANCED] = Field(15, description="The longest that one try may take.")

    @field_validator("secret")
    @classmethod
    def _check_secret(cls, secret: SecretStr) -> SecretStr:
        with contextlib.suppress(ValueError):
            if 24 <= len(_key_in(secret)) <= 64:
                return secret
        raise ValueError(f"a secret is whsec_ and then 24 to 64 random bytes in base64: make one with {_HOW}")

    async def announce(self, notice: Notice, services: "Services") -> str:
        facts = {name: getattr(notice, name) for name in ("kind", "title", "assignee", "flow", "conversation", "url")}
        event = {"type": "task.opened" if notice.task else "test", "timestamp": notice.at.isoformat()}
        body, now = dump(event | {"data": {"id": notice.task} | facts}).encode(), str(int(time.time()))
        signature = hmac.digest(_key_in(self.secret), f"{notice.id}.{now}.".encode() + body, "sha256")
        headers = {
            "webhook-id": notice.id,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        request = Request("POST", URL(self.url), headers, body, "application/json", follows_redirects=False)
        response = await services.http.outbound.send(request, self.timeout)
        answer = f"{request.url.host} answered with status {response.status}."
        if 200 <= response.status < 300:
            return answer
        raise UndeliveredError(
            answer + " Redirects are not followed: give the final address." * bool(response.location),
            wait=pause_before_retry(1, response.retry_after),
            final=response.status == 410,
        )
