"""Chat models, through Chat Completions or the Responses API."""
