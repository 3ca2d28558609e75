"""What an aiosmtpd server does with the mail that it gets."""

import asyncio
from email import message_from_bytes, policy


class Inbox:
    def __init__(self):
        self.envelopes = []

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.envelopes.append(envelope)
        if b"Subject: hang up" in envelope.content:
            server.transport.abort()
        if b"Subject: stall" in envelope.content:
            await asyncio.sleep(30)
        return "554 Looks like spam" if b"Subject: spam" in envelope.content else "250 OK"

    def mail(self):
        return message_from_bytes(self.envelopes[-1].content, policy=policy.default)
