"""A script for each agent of a team, since those that work at once ask in any order."""

from tests.support.peers import calls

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
