"""Finds an element again on a later visit, by the words that a person would use for it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

_AMOUNT = r"\d+(?:[.,]\d+)*"
_CHANGEABLE = re.compile(rf"[+−-]?(?:[$€£¥₹] ?{_AMOUNT}|{_AMOUNT} ?[$€£¥₹])|\(\d+(?: items?)?\)")
_KINDS = {"link": "button", "clickable": "button", "searchbox": "textbox", "combobox": "textbox"}
"""Roles that a site swaps for each other without changing what the element does."""


class Locator(BaseModel):
    """Case and spacing do not matter, nor does a price or a count in brackets that the locator leaves out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    role: str
    name: str = ""
    """Its accessible name: its label, its text or its placeholder."""
    within: str = ""
    """The title of a card, row, form or dialog that it is in."""
    frame: str = ""
    """The title, name or host of its iframe."""

    def __str__(self) -> str:
        places = [f' in "{self.within}"' if self.within else "", f' in the frame "{self.frame}"' if self.frame else ""]
        return f'{self.role} "{self.name}"{"".join(places)}'


class Described(Protocol):
    role: str
    name: str
    around: list[str]
    frame: str


D = TypeVar("D", bound=Described)


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def lasting(text: str) -> str:
    """Without what differs from one visit to the next: "Pay €12.50" is "Pay"."""
    return " ".join(_CHANGEABLE.sub("", text).split()).strip(" ·•–—-:,|") or text


def says(text: str, wanted: str) -> bool:
    return plain(wanted) in (plain(text), plain(lasting(text)))


def matches(locator: Locator, elements: Sequence[D]) -> list[D]:
    """Those that fit best. A part of a name never fits: "Chicken" must not order the chicken curry."""
    ranked = [(rank, element) for element in elements if (rank := _rank(locator, element))]
    best = min((rank for rank, _ in ranked), default=None)
    return [element for rank, element in ranked if rank == best]


def _rank(locator: Locator, element: Described) -> tuple[int, bool] | None:
    if _KINDS.get(locator.role, locator.role) != _KINDS.get(element.role, element.role):
        return None
    if not (says(element.name, locator.name) and says(element.frame, locator.frame)):
        return None
    depths = (depth for depth, title in enumerate(element.around) if says(title, locator.within))
    depth = next(depths, None) if locator.within else min(len(element.around), 1)
    return None if depth is None else (depth, element.role != locator.role)


def locator_of(element: D, namesakes: Sequence[D]) -> Locator:
    """It names the nearest card even when there is only one, as the next search may show ten."""
    choices = [
        Locator(role=element.role, name=word(element.name), within=word(title), frame=element.frame)
        for word in (lasting, str)
        for title in element.around or [""]
    ]
    return next((choice for choice in choices if matches(choice, namesakes) == [element]), choices[0])
