"""The tables. Documents and users' text are kept as JSON text, which keeps key order and any character."""

from flows.models.conversation import Conversation, HistoryItem, InboxItem, Message, Record
from flows.models.file import StoredFile
from flows.models.flow import Flow, Version
from flows.models.integration import Integration

__all__ = [
    "Conversation",
    "Flow",
    "HistoryItem",
    "InboxItem",
    "Integration",
    "Message",
    "Record",
    "StoredFile",
    "Version",
]
