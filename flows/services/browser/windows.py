"""The pages of one context: which is in front, what interrupts it, and when it has settled."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from playwright.async_api import Dialog, Error, Page, Request

from flows.services.browser import scripts
from flows.services.browser.errors import session_lost

_MOST_PAGES = 8
_MOST_NOTES = 8
_SETTLE_SECONDS = 8
_RESTLESS_MS = 1500
"""A page that never stops changing is taken as it is after this long."""
_NEW_TAB = "A new tab opened, and this is it. Going back from its first page closes it."
_AWAITED = ("script", "stylesheet", "xhr", "fetch")


class Windows:
    def __init__(self, first: Page, count_pages: Callable[[], Awaitable[int]]) -> None:
        self.pages: list[Page] = []
        self.notes: list[str] = []
        self.is_acting = False
        self.answer: str | None = None
        """For a prompt that the running action brings up."""
        self.failed: Request | None = None
        """The latest navigation that failed."""
        self._requests: set[Request] = set()
        self._documents = self._fetches = 0
        self._count_pages = count_pages
        self._add(first)
        context = first.context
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

    def forget_requests(self) -> None:
        """One that is open since an earlier action is a long poll, and not worth waiting for."""
        self._requests.clear()
        self.failed = None

    async def settle(self) -> None:
        """Until no request is open, no short timer is set, and the page has stopped changing."""
        try:
            async with asyncio.timeout(_SETTLE_SECONDS):
                while self._requests or not await self._is_quiet():  # noqa: ASYNC110 (a page has no event for it)
                    await asyncio.sleep(0.02)
        except TimeoutError:
            self.note("The page is still loading.")

    async def _is_quiet(self) -> bool:
        documents, fetches, page = self._documents, self._fetches, self.page
        frames = [page.main_frame, *(frame for frame in page.frames[1:6] if frame.url)]
        waits = (frame.evaluate(scripts.QUIET, _RESTLESS_MS) for frame in frames)
        rests, *_ = await asyncio.gather(*waits, return_exceptions=True)
        if isinstance(rests, Error) or await self._count_pages() > len(self.pages):
            return False
        # A restless page may be polling, and would never go without a request.
        return documents == self._documents and (fetches == self._fetches or not rests)

    def _requested(self, request: Request) -> None:
        if request.is_navigation_request():
            self._documents += 1
            with suppress(Error):  # a new tab has no frame yet
                if not request.frame.parent_frame:
                    self._requests.clear()  # the old document's are never reported as ended
        elif request.resource_type in _AWAITED:
            self._fetches += 1
        else:
            return
        self._requests.add(request)

    def _finished(self, request: Request) -> None:
        self._requests.discard(request)
        if request.failure and request.is_navigation_request():
            self.failed = request

    async def _opened(self, page: Page) -> None:
        if len(self.pages) >= _MOST_PAGES:
            self.note("The page opened too many tabs, and the newest was closed.")
            with suppress(Error):
                await page.close()
            return
        self.note(_NEW_TAB)
        self._add(page)

    def _add(self, page: Page) -> None:
        self.pages.append(page)
        self._documents += 1
        page.on("close", self._closed)
        page.on("crash", self._crashed)
        page.on("download", lambda file: self.note(f"The download of {file.suggested_filename[:80]} was refused."))
        page.on("filechooser", lambda _: self.note("The page asked for a file. Files cannot be uploaded."))

    def _closed(self, page: Page) -> None:
        if page in self.pages:
            self.pages.remove(page)
            self._requests.clear()
            self._documents += 1
            self.notes = [note for note in self.notes if note != _NEW_TAB]

    async def _crashed(self, page: Page) -> None:
        self._closed(page)
        with suppress(Error):
            await page.close()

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
