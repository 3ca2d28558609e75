import secrets
import time


def new_id() -> str:
    """Hard to guess, and sorted by time so that new rows sit together in an index."""
    return f"{time.time_ns() // 1_000_000:012x}{secrets.token_hex(10)}"


def id_at(seconds: float) -> str:
    """Sorts before every id that was made from then on."""
    return f"{max(int(seconds * 1000), 0):012x}"


def new_number() -> int:
    """An id that no restored backup can give another meaning, so that processes may cache by it."""
    return secrets.randbits(53)
