"""Looking back at, and into, a specialist's work."""

from tests.support.documents import agent_flow
from tests.support.peers import calls, says
from tests.support.servers import Chat
from tests.support.waiting import until


def team(**give):
    return agent_flow(
        {"research": "give"},
        give={"type": "delegate", "task": "Find the price", "next": {"agent": "expert"}} | give,
        expert={"type": "agent", "label": "Expert", "functions": [{"name": "look"}], "next": "work"},
        work={"type": "run_agent", "agent": "expert", "next": {"functions": "tools"}},
        tools={"type": "functions_call", "next": {"look": "seen"}},
        seen={"type": "return_result", "value": "40 euros"},
    )


def test_a_fork_inside_a_specialist_pauses_there_and_goes_on_with_the_draft(server, model):
    model.script = [calls("research"), calls("look"), says("40"), says("Forty.")]
    chat = server.chat(document := team(history="messages"), "How much?")
    document["steps"]["seen"]["value"] = "50 euros"
    server.json("PUT", f"/flows/{document['key']}", document)
    seen = next(event["seq"] for event in chat.events() if event["step"] == "seen")

    debugging = {"breakpoints": [{"flow": document["key"], "step": "seen"}]}
    fork = Chat(server, server.json("POST", f"{chat.path}/forks", {"before": seen, "debugging": debugging}))
    assert until(lambda: server.json("GET", f"{fork.path}/debugger")["paused"])["function"] == "look"
    model.reset()
    model.script = [says("50"), says("Fifty.")]
    server.json("POST", f"{fork.path}/debugger", {"action": "continue"})
    until(lambda: fork.stored()["messages"][-1]["text"] == "Fifty.")
    told = [message["content"] for message in model.requests[0].json["messages"][1:]]
    assert told == ["How much?", "Your task: Find the price", None, "50 euros"]


def test_a_replay_notices_that_a_specialist_would_see_other_history(server, model):
    model.script = [calls("research"), says("40"), says("Forty.")]
    chat = server.chat(document := team(), "How much?")
    document["steps"]["give"]["history"] = "everything"
    server.json("PUT", f"/flows/{document['key']}", document)
    (verdict,) = server.json("POST", f"/flows/{document['key']}/replays", {"conversations": [chat.id]})["results"]
    assert (verdict["outcome"], verdict["step"]) == ("differs", "give")
