from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def meanwhile():
    """`meanwhile(function, …)` runs it on a thread, and gives its future."""
    threads = ThreadPoolExecutor(16)
    yield threads.submit
    threads.shutdown(wait=False)


@pytest.fixture(params=["sqlite", "cluster"])
def own_site(request, new_server):
    """A server that the test may stop."""
    env = request.getfixturevalue("cluster").environment() if request.param == "cluster" else {}
    with new_server(PATCHBAY_LEASE_SECONDS="2", **env) as server:
        yield server
