"""A script for each agent of a team, since those that work at once ask in any order."""

from tests.support.peers import calls
from tests.support.waiting import until

REVIEWER, SUMMARISER = "claims that its work is done", "You summarise"
DONE = calls("review", done=True, reasons="It names its source.")


def cast(model, monkeypatch, scripts):
    """`scripts` maps words of a system prompt to replies. Gives each part's requests, as they come."""
    asked = {words: [] for words in scripts}

    def next_reply(request):
        part = next(words for words in scripts if words in request.json["messages"][0]["content"])
        asked[part].append(request.json["messages"])
        return scripts[part].pop(0) if scripts[part] else 400

    monkeypatch.setattr(model, "next_reply", next_reply)
    return asked


def passed(server, key, cases):
    """Runs an evaluation set, and says of each case whether it passed."""
    server.json("PUT", path := f"/flows/{key}/evaluation-sets/team", cases)
    run = f"/evaluations/{server.json('POST', f'{path}/runs', {})['id']}"
    until(lambda: server.json("GET", run)["status"] not in ("queued", "running"), 90)
    return [case["passed"] for case in server.json("GET", run)["report"]["cases"]]
