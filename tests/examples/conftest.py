import pytest

from tests.support.servers import Chat


@pytest.fixture
def example(server):
    """Starts a conversation with a new copy of that example."""

    def start(name):
        key = server.json("POST", "/flows", {"example": name})["key"]
        server.json("POST", f"/flows/{key}/publish")
        return Chat(server, server.json("POST", f"/flows/{key}/conversations", {}))

    return start
