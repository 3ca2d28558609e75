from tests.support.peers import calls, says
from tests.support.servers import said


def test_the_agent_never_sees_a_card_number_and_a_colleague_closes_the_chat(server, model, example):
    chat = example("customer-support")
    model.script = [says("Please keep it to yourself."), calls("hand_off", summary="Billed twice")]
    chat.send("My card 4000 1234-5678 9010 was billed 24 euros twice on 2027-03-03.")
    assert model.told("user") == ["My card [card number] was billed 24 euros twice on 2027-03-03."]
    chat.send("A person, please")
    reply = server.json("POST", f"/tasks/{chat.task()['id']}/handoff", {"action": "close"})
    assert (reply["status"], said(reply)) == ("ended", ["This chat is closed. Thank you for contacting Wrenfield."])
