import base64
import ssl
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from flows.definition.fields import ADVANCED, Hint
from flows.services.integrations.config import NO_SECRET, Config, Secret
from flows.steps.send_email import mailbox

if TYPE_CHECKING:
    from flows.services.registry import Services

_PORTS = {"starttls": 587, "tls": 465, "none": 25}


class SmtpConfig(Config):
    """A mail server for the Send email step."""

    kind = "smtp"
    label = "Email (SMTP)"
    address_fields = ("host", "port", "security", "certificate")

    host: str = Field(examples=["smtp.example.com"])
    security: Annotated[Literal["starttls", "tls", "none"], Hint(labels={"starttls": "STARTTLS", "tls": "TLS"})] = (
        "starttls"
    )
    port: int | None = Field(None, ge=1, le=65535, description="By default 587 for STARTTLS, 465 for TLS, 25 for none.")
    username: str = ""
    password: Secret = NO_SECRET
    sender: str = Field(title="From", examples=["Luigi's <bookings@example.com>"])
    allowed_domains: Annotated[list[Annotated[str, Field(title="Domain")]], ADVANCED] = Field(
        [], title="Only to these domains", description="Keeps an agent from writing to anyone that a user names."
    )
    certificate: Annotated[str, ADVANCED, Hint(widget="multiline")] = Field(
        "", title="Trusted certificate", description="In PEM, for a server whose authority the system does not know."
    )

    @field_validator("host")
    @classmethod
    def _check_host(cls, host: str) -> str:
        host = host.strip()
        if not host or host.count(":") == 1 or not all(letter.isalnum() or letter in ".-_:" for letter in host):
            raise ValueError("give only the server's name, such as smtp.example.com: the port has a field of its own")
        return host

    @field_validator("sender")
    @classmethod
    def _check_sender(cls, sender: str) -> str:
        mailbox(sender)
        return sender

    @field_validator("certificate")
    @classmethod
    def _check_certificate(cls, pem: str) -> str:
        try:
            if pem:
                ssl.create_default_context(cadata=pem)
        except (ssl.SSLError, TypeError):
            raise ValueError("this is not a certificate in PEM, which starts with -----BEGIN CERTIFICATE") from None
        return pem

    @model_validator(mode="after")
    def _check_login(self) -> Self:
        if bool(self.username) != bool(self.password):
            raise ValueError("give both a username and a password, or neither")
        if self.password and self.security == "none" and self.host not in ("localhost", "127.0.0.1", "::1"):
            raise ValueError("a password is not sent unencrypted to another machine: choose starttls or tls")
        return self

    @property
    def port_number(self) -> int:
        return self.port or _PORTS[self.security]

    def masked(self) -> list[str]:
        password = self.password.get_secret_value()
        sent = [password, f"\0{self.username}\0{password}"] if password else []
        return [*super().masked(), *(base64.b64encode(text.encode()).decode() for text in sent)]

    async def test(self, services: "Services") -> str:
        return str(await (await services.get("email")).test(self))
