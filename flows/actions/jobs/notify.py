"""Tells people of a new task."""

from flows.runtime.jobs import Claim


async def run(claim: Claim) -> None:
    """No kind of integration notifies yet, so there is nobody to tell."""
