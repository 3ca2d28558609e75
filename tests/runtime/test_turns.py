import json

from tests.support.documents import agent_flow, flow, message, request
from tests.support.peers import Gate, calls, says
from tests.support.servers import said
from tests.support.waiting import until


def test_a_client_that_leaves_does_not_stop_the_turn(site, model):
    gate = Gate()
    model.script = [says("One ", gate, "two.")]
    chat = site.chat(agent_flow())
    with chat.streaming("Hello") as events:
        assert next(events)[1]["text"] == "One "
    gate.open()
    assert until(lambda: said(chat.stored())) == ["One two."]


def test_messages_sent_at_once_are_each_answered_once(site, meanwhile):
    echo = flow(
        ask={"type": "ask", "text": "Next?", "save_as": "word", "next": "echo"}, echo=message("{{ word }}", next="ask")
    )
    chat = site.chat(echo)
    sent = [{"text": f"word {number % 6}", "id": str(number % 6)} for number in range(12)]
    replies = [meanwhile(site.json, "POST", f"{chat.path}/messages", body) for body in sent]
    assert [said(reply.result()) for reply in replies] == [[body["text"], "Next?"] for body in sent]
    assert len(chat.stored()["messages"]) == 1 + 6 * 3


def test_stop_gives_a_running_function_a_result(site, model, business, meanwhile):
    gate = Gate()
    business.routes["/slow"] = lambda request: gate.wait() or (200, {})
    model.script = [calls("slow"), says("Where were we?")]
    chat = site.chat(agent_flow({"slow": "get"}, get=request(f"{business.url}/slow", "GET")))
    stopped = meanwhile(chat.send, "Go")
    gate.reached.wait(30)
    assert site.json("POST", f"{chat.path}/stop")["status"] == "waiting"
    gate.open()
    assert stopped.result() == []
    assert chat.send("Hello?") == ["Where were we?"]
    assert "cancelled" in json.loads(model.told("tool")[0])["error"]


def test_an_idle_conversation_ends_unless_a_timer_or_a_task_is_open(new_server):
    with new_server(PATCHBAY_MAX_IDLE_DAYS="0.00001") as server:
        sleeping = server.chat(flow(nap={"type": "wait", "seconds": 600}))
        pending = server.chat(flow(ask={"type": "approval", "title": "Go?"}))
        idle = server.chat(agent_flow())
        until(lambda: idle.stored()["status"] == "ended")
        assert sleeping.stored()["status"] == pending.stored()["status"] == "waiting"
