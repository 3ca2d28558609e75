"""The one stopwatch for Patchbay and its peers."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable

Turn = Callable[[], Awaitable[object]]
_WARM_UP = 10


async def seconds_of(turn: Turn) -> float:
    began = time.perf_counter()
    await turn()
    return time.perf_counter() - began


async def measure(turn: Turn, turns: int, at_once: int = 1) -> dict[str, float]:
    """The median in seconds, and the turns a second."""
    await asyncio.gather(*(turn() for _ in range(_WARM_UP)))
    left, times = iter(range(turns)), []

    async def user() -> None:
        for _ in left:
            times.append(await seconds_of(turn))

    whole = await seconds_of(lambda: asyncio.gather(*(user() for _ in range(at_once))))
    return {"median": statistics.median(times), "rate": turns / whole}
