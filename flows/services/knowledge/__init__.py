"""Searches knowledge bases by keywords and embeddings."""

from flows.services.knowledge.service import KnowledgeService

__all__ = ["KnowledgeService"]
