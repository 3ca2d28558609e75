import pytest


@pytest.fixture(params=["sqlite", "cluster"])
def own_site(request, new_server):
    """A server that the test may stop."""
    env = request.getfixturevalue("cluster").environment() if request.param == "cluster" else {}
    with new_server(PATCHBAY_LEASE_SECONDS="2", **env) as server:
        yield server
