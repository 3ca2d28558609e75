from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.cluster import Cluster
from tests.support.peers import Business, ScriptedModel
from tests.support.servers import Server


@pytest.fixture(scope="session")
def peers():
    model, business = ScriptedModel(), Business()
    yield model, business
    model.close()
    business.close()


@pytest.fixture
def model(peers):
    """The model named `default`."""
    peers[0].reset()
    return peers[0]


@pytest.fixture
def business(peers):
    """An API that steps are allowed to reach."""
    peers[1].reset()
    return peers[1]


@pytest.fixture(scope="session")
def new_server(peers, tmp_path_factory):
    """`with new_server(SETTING="…") as server`. With `model=None` it has no model."""

    def start(home=None, model=peers[0], **env):
        defaults = {"PATCHBAY_ALLOW_HOSTS": peers[1].host, "PATCHBAY_LEASE_SECONDS": "3"}
        return Server(home or tmp_path_factory.mktemp("home"), model, **defaults | env)

    return start


@pytest.fixture(scope="session")
def server(new_server):
    """On SQLite, shared by the tests."""
    with new_server() as server:
        yield server


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def clustered_server(new_server, cluster):
    """On PostgreSQL and Redis, with a worker."""
    with new_server(**cluster.environment()) as server:
        yield server


@pytest.fixture(params=["server", "clustered_server"], ids=["sqlite", "cluster"])
def site(request):
    """Runs a test on both."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def meanwhile():
    """`meanwhile(function, …)` runs it on a thread, and gives its future."""
    threads = ThreadPoolExecutor(16)
    yield threads.submit
    threads.shutdown(wait=False)
