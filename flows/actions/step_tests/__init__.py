"""Runs one step of a draft for real, with sample values."""
