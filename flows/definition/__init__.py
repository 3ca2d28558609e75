"""The flow document: its schema, reading, writing and validation."""
