"""Runs a model's Python over data, and gathers the tables, charts and files that it makes."""

from flows.services.interpreter.service import InterpreterService

__all__ = ["InterpreterService"]
