import contextlib
import random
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
    """Below the range that outgoing connections use, so that none takes it while its server restarts."""
    while True:
        port = random.SystemRandom().randrange(12_000, 32_000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
