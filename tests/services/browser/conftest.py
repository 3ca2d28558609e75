from tests.support.tabs import chromium, elsewhere, home, settings, tab  # noqa: F401
