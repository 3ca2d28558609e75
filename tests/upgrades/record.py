"""Stores a database, flow files, a solution and the public surface as this release has them, for later ones to keep.

python -m tests.upgrades.record
"""

import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from flows.definition.files import read_file, write_document
from flows.steps import step_types
from tests.support import scenarios
from tests.support.documents import agent_flow, flow, message
from tests.support.peers import ScriptedModel, calls, says
from tests.support.servers import ROOT, Server

FOLDER = Path(__file__).parent
# The conversations must not end of idleness, however old the stored database gets.
SETTINGS = {"PATCHBAY_SECRET_KEY": "the-key-of-the-stored-databases", "PATCHBAY_MAX_IDLE_DAYS": "36500"}

ADDRESS = flow(
    ask={"type": "ask", "text": "Where to?", "save_as": "street", "next": "done"},
    done={"type": "end", "outputs": {"street": "{{ street }}"}},
) | {"key": "address"}
ASKING = agent_flow(
    {"ship": "where"},
    where={"type": "call_flow", "flow": "address", "save_as": "place", "next": "shipped"},
    shipped={"type": "return_result", "value": "{{ args.item }} to {{ place.street }} for {{ customer }}"},
) | {"key": "asking"}
APPROVING = agent_flow(
    {"refund": "refunded"},
    {"functions": [{"name": "refund", "schema": {"type": "object"}, "requires_approval": True}]},
    refunded={"type": "return_result", "value": "refunded {{ args.amount }}"},
) | {"key": "approving"}
TRANSFERRING = agent_flow(
    {"billing": "hand_over"},
    hand_over={"type": "transfer", "next": {"agent": "clerk"}},
    clerk={"type": "agent", "functions": [{"name": "back"}], "next": "serve"},
    serve={"type": "run_agent", "agent": "clerk", "next": {"functions": "tools"}},
    tools={"type": "functions_call", "next": {"back": "back"}},
    back={"type": "transfer_back", "summary": "It is paid"},
) | {"key": "transferring"}
SLEEPING = flow(nap={"type": "wait", "seconds": 5, "next": "up"}, up=message("Awake.")) | {"key": "sleeping"}


def fill(server, model):
    for example in sorted((ROOT / "examples").glob("*.yaml")):
        server.json("PUT", f"/flows/{example.stem}", read_file(example))
    server.integration("http", base_url="https://api.example.com", auth={"type": "bearer", "token": "a-stored-secret"})
    server.publish(ADDRESS)
    model.script = [calls("ship", item="A lamp"), calls("refund", amount=120), calls("billing"), says("Which?")]
    server.chat(ASKING, "Send me a lamp.", customer="Ada")
    server.chat(APPROVING, "I want my money back.")
    server.chat(TRANSFERRING, "My invoice is wrong.")
    server.chat(SLEEPING)


def flows_with_every_step_type():
    headers = [
        {name: value for name, value in case.items() if name not in ("script", "flows", "limits")}
        for path in sorted(scenarios.FOLDER.glob("*.yaml"))
        for case in scenarios.read_cases(path).values()
    ]
    documents = [scenarios.document_of(**header) for header in headers]
    missing = set(step_types())

    def new_types(document):
        return missing & {step["type"] for step in document["steps"].values()}

    while missing:
        document = max(documents, key=lambda each: (len(new_types(each)), len(write_document(each["steps"]))))
        yield document | {"key": max(new_types(document)).replace("_", "-")}
        missing -= new_types(document)


def surface_of(server):
    shown = server.run("shell", "--no-imports", "--command", (FOLDER / "surface.py").read_text())
    assert shown.returncode == 0, shown.stderr
    return shown.stdout


def record_files(server, folder):
    (folder / "flows").mkdir(parents=True)
    for document in flows_with_every_step_type():
        (folder / "flows" / f"{document['key']}.yaml").write_text(write_document(document))
    example = server.json("POST", "/flows", {"example": "refunds"})
    assert server.run("export_solution", example["key"], folder / "solution").returncode == 0
    (folder / "surface.json").write_text(surface_of(server))


if __name__ == "__main__":
    release = FOLDER / f"{datetime.now(UTC):%Y-%m-%d-%H%M}"
    with tempfile.TemporaryDirectory() as home, closing(ScriptedModel()) as model:
        with Server(home, model, **SETTINGS) as server:
            fill(server, model)
            record_files(server, release)
        with closing(sqlite3.connect(Path(home, "patchbay.sqlite3"))) as database:
            release.with_suffix(".sql").write_text("\n".join(database.iterdump()) + "\n")
