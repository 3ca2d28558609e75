import socket
import time


def until(check, seconds=30):
    """The first true value of `check()`."""
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        if value := check():
            return value
        time.sleep(0.03)
    raise AssertionError(f"waited {seconds} s in vain")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
