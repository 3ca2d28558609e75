import pytest

from tests.support.waiting import until


class Evaluator:
    """Stores a flow with a set, whose cases run one at a time so that they can share the model's script."""

    def __init__(self, server):
        self.server = server

    def store(self, document, *cases, **settings):
        self.server.json("PUT", f"/flows/{document['key']}", document)
        self.path = f"/flows/{document['key']}/evaluation-sets/main"
        named = [{"name": f"case {number}"} | case for number, case in enumerate(cases)]
        self.server.json("PUT", self.path, {"parallel": 1, "cases": named} | settings)

    def start(self, **options):
        return self.server.json("POST", f"{self.path}/runs", options)

    def read(self, run):
        return self.server.json("GET", f"/evaluations/{run['id']}")

    def finish(self, run):
        return until(lambda: (now := self.read(run))["status"] not in ("queued", "running") and now, 90)

    def run(self, **options):
        return self.finish(self.start(**options))

    def __call__(self, document, *cases, **settings):
        self.store(document, *cases, **settings)
        return self.run()["report"]


@pytest.fixture
def evaluate(server):
    return Evaluator(server)


@pytest.fixture
def evaluate_anywhere(site):
    return Evaluator(site)
