"""Browser tests. Being a package lets Playwright stop after them: its event loop would get in async tests' way."""
