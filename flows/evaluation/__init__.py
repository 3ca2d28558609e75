"""Conversations that are walked in memory: replays, forks and evaluation sets."""
