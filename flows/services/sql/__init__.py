"""Runs queries on SQLite and PostgreSQL, within what an integration allows."""

from flows.services.sql.service import SqlService

__all__ = ["SqlService"]
