"""Stores a database as this release leaves it, for every later release to open.

python -m tests.upgrades.record
"""

import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from flows.definition.files import read_file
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, closing(ScriptedModel()) as model:
        with Server(home, model, **SETTINGS) as server:
            fill(server, model)
        with closing(sqlite3.connect(Path(home, "patchbay.sqlite3"))) as database:
            (FOLDER / f"{datetime.now(UTC):%Y-%m-%d-%H%M}.sql").write_text("\n".join(database.iterdump()) + "\n")
