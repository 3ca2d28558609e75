"""The pages of one context: which is in front, what interrupts it, and when it has settled."""

import asyncio
from contextlib import suppress

from playwright.async_api import BrowserContext, Dialog, Error, Page, Request

from flows.services.browser import scripts
from flows.services.browser.errors import session_lost

_MOST_PAGES = 8
_MOST_NOTES = 8
_SETTLE_SECONDS = 8
_RESTLESS_MS = 1500
"""A page that never stops changing is taken as it is after this long."""
_AWAITED = ("document", "script", "stylesheet", "xhr", "fetch")


class Windows:
    def __init__(self, context: BrowserContext) -> None:
        self.pages: list[Page] = []
        self.notes: list[str] = []
        self.is_acting = False
        self.answer: str | None = None
        """For a prompt that the running action brings up."""
        self._requests: set[Request] = set()
        self._events = 0
        context.on("page", self._opened)
        context.on("dialog", self._answer)
        context.on("request", self._requested)
        context.on("requestfinished", self._finished)
        context.on("requestfailed", self._finished)

    @property
    def page(self) -> Page:
        if not self.pages:
            raise session_lost("its page closed or crashed")
        return self.pages[-1]

    def note(self, text: str) -> None:
        if text not in self.notes and len(self.notes) < _MOST_NOTES:
            self.notes.append(text)

    def begin(self) -> None:
        """Forgets the last action. A request that is open since then is a long poll, and not worth waiting for."""
        self.notes.clear()
        self._requests.clear()

    async def settle(self) -> None:
        """Until no request is open, no short timer is set, and the page has stopped changing."""
        try:
            async with asyncio.timeout(_SETTLE_SECONDS):
                while self._requests or not await self._is_quiet():  # noqa: ASYNC110 (a page has no event for it)
                    await asyncio.sleep(0.02)
        except TimeoutError:
            self.note("The page is still loading.")

    async def _is_quiet(self) -> bool:
        events, page = self._events, self.page
        frames = [page.main_frame, *(frame for frame in page.frames[1:6] if frame.url)]
        waits = (frame.evaluate(scripts.QUIET, _RESTLESS_MS) for frame in frames)
        main, *_ = await asyncio.gather(*waits, return_exceptions=True)
        return not isinstance(main, Error) and events == self._events

    def _requested(self, request: Request) -> None:
        if request.resource_type in _AWAITED:
            self._requests.add(request)
            self._events += 1

    def _finished(self, request: Request) -> None:
        self._requests.discard(request)

    async def _opened(self, page: Page) -> None:
        if len(self.pages) >= _MOST_PAGES:
            self.note("The page opened too many tabs, and the newest was closed.")
            with suppress(Error):
                await page.close()
            return
        if self.pages:
            self.note("A new tab opened, and this is it. Going back from its first page closes it.")
        self.pages.append(page)
        self._events += 1
        page.on("close", self._closed)
        page.on("crash", self._closed)
        page.on("download", lambda file: self.note(f"The download of {file.suggested_filename[:80]} was refused."))
        page.on("filechooser", lambda _: self.note("The page asked for a file. Files cannot be uploaded."))

    def _closed(self, page: Page) -> None:
        if page in self.pages:
            self.pages.remove(page)
            self._requests.clear()
            self._events += 1

    async def _answer(self, dialog: Dialog) -> None:
        """A question that follows from an action is part of it. One that the page asks by itself is declined."""
        agrees = self.is_acting and (dialog.type != "prompt" or self.answer is not None)
        said = dialog.message[:300]
        if dialog.type == "alert":
            self.note(f'The page said: "{said}"')
        elif dialog.type != "beforeunload":
            outcome = "confirmed" if agrees else "cancelled"
            advice = " Click again with an answer." if self.is_acting and not agrees else ""
            self.note(f'The page asked "{said}", which was {outcome}.{advice}')
        with suppress(Error):
            await (dialog.accept(self.answer) if agrees else dialog.dismiss())
