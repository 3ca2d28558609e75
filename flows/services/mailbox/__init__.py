"""Reads a mailbox."""
