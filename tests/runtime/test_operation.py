import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.documents import agent_flow
from tests.support.peers import Gate, says
from tests.support.waiting import until


def metric(site, name, **labels):
    families = text_string_to_metric_families(site.api.get(f"{site.url}/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return sum(sample.value for sample in samples if sample.name == name and sample.labels == labels)


def test_a_turn_is_counted_and_logged_without_its_words(site, model):
    model.script = [says("Confidential.")]
    before = metric(site, "patchbay_effect_seconds_count", kind="model", outcome="ok")
    chat = site.chat(agent_flow(), "Private")
    assert metric(site, "patchbay_effect_seconds_count", kind="model", outcome="ok") == before + 1
    (line,) = [line for line in site.web.log.read_text().splitlines() if chat.id in line]
    assert json.loads(line).items() >= {"level": "INFO", "message": "turn", "status": "waiting"}.items()
    assert "Confidential" not in line
    assert "Private" not in line
    with site.client(None) as stranger:
        assert stranger.get(f"{site.url}/metrics").status_code == 401


@pytest.fixture
def agent_on(site, model):
    def build(**config):
        return agent_flow(agent={"integration": site.integration("model", base_url=model.url, model="main", **config)})

    return build


def test_a_slow_model_is_given_up_on(site, model, agent_on):
    gate = Gate()
    model.script = [says("Slow", gate)]
    chat = site.chat(agent_on(timeout=0.5), "Hello")
    gate.open()
    assert (chat.said, chat.reply["status"]) == ([], "waiting")
    assert "within 0.5 s" in chat.reply["error"]["message"]


def test_the_fallback_takes_a_call_that_fails(site, model, agent_on):
    model.script = [400, says("From the spare.")]
    spare = site.integration("model", base_url=model.url, model="spare")
    assert site.chat(agent_on(fallback=spare), "Hello").said == ["From the spare."]
    assert [request.json["model"] for request in model.requests] == ["main", "spare"]


def test_calls_past_the_cap_wait_in_line(site, model, agent_on, meanwhile):
    gate = Gate()
    model.script = [says(gate, "Done.")] * 4
    document = agent_on(max_concurrent=2)
    chats = [site.chat(document) for _ in range(4)]
    replies = [meanwhile(chat.send, "Hello") for chat in chats]
    until(lambda: len(model.requests) >= 2 and all(chat.stored()["status"] == "running" for chat in chats))
    assert len(model.requests) == 2
    gate.open()
    assert [reply.result() for reply in replies] == [["Done."]] * 4
