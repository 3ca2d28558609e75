from flows.services.browser.service import BrowserService

__all__ = ["BrowserService"]
