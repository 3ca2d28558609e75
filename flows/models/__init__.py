"""The tables. Documents and users' text are kept as JSON text, which keeps key order and any character."""

from flows.models.conversation import Conversation, HistoryItem, InboxItem, Message, Record
from flows.models.file import StoredFile
from flows.models.flow import Flow, Version
from flows.models.integration import Integration
from flows.models.job import BackgroundJob
from flows.models.knowledge import Document, Edition, KnowledgeBase, Passage

__all__ = [
    "BackgroundJob",
    "Conversation",
    "Document",
    "Edition",
    "Flow",
    "HistoryItem",
    "InboxItem",
    "Integration",
    "KnowledgeBase",
    "Message",
    "Passage",
    "Record",
    "StoredFile",
    "Version",
]
