"""Chat Completions, as servers really stream it."""

import json

import pytest

from tests.support.documents import agent_flow
from tests.support.peers import HANG_UP, delta, says

LYON, BERN = '{"town": "Lyon"}', '{"town": "Bern"}'
DONE = delta("tool_calls")


def piece(arguments, name="find", **fields):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def run(server, model, *replies, **agent):
    model.script = [*replies, says("Done.")]
    return server.chat(agent_flow({"find": "echo"}, agent, echo={"type": "return_result", "value": "{{ args }}"}), "Go")


STREAMS = {
    "no index": [piece(LYON, id="a"), piece(BERN, id="b"), DONE],
    "no index and no id": [piece(LYON), piece(BERN), DONE],
    "one index for both": [piece(LYON, id="a", index=0), piece(BERN, id="b", index=0), DONE],
    "one id for both": [piece(LYON, id="a", index=0), piece(BERN, id="a", index=1), DONE],
    "interleaved, from index 1": [
        piece(LYON[:5], id="a", index=1),
        piece(BERN[:5], id="b", index=2),
        piece(LYON[5:], None, index=1),
        piece(BERN[5:], None, index=2),
        DONE,
    ],
    "a name and a new id in every piece": [
        piece(LYON[:5], id="a", index=0),
        piece(LYON[5:], id="b", index=0),
        piece(BERN, id="c", index=1),
        DONE,
    ],
    "arguments as objects, ending with stop": [piece(json.loads(LYON)), piece(json.loads(BERN)), delta("stop")],
    "comments and hollow chunks, with no finish": [
        b": ping\r\n\r\n",
        {"choices": []},
        {"choices": [{}]},
        piece(LYON, index=0),
        piece(BERN, index=1),
    ],
}


@pytest.mark.parametrize("stream", STREAMS)
def test_both_calls_run_and_go_back_paired(server, model, stream):
    assert run(server, model, STREAMS[stream]).said == ["Done."]
    *_, asked, first, second = model.requests[-1].json["messages"]
    assert [first["content"], second["content"]] == [LYON, BERN]
    assert [call["id"] for call in asked["tool_calls"]] == [first["tool_call_id"], second["tool_call_id"]]
    assert "" != first["tool_call_id"] != second["tool_call_id"]


def test_a_call_that_was_cut_off_does_not_run_and_is_replayed_as_valid_json(server, model):
    run(server, model, [piece(LYON[:9], id="a"), delta("length")])
    *_, asked, result = model.requests[-1].json["messages"]
    assert asked["tool_calls"][0]["function"]["arguments"] == "{}"
    assert "cut off" in result["content"]


@pytest.mark.parametrize("end", [HANG_UP, {"error": {"message": "busy"}}, b"data: {oops\n\n", delta("error")])
def test_a_broken_stream_is_asked_for_again(server, model, end):
    assert run(server, model, [delta(content="Half"), end]).said == ["Done."]


def test_reasoning_goes_back_to_its_model_and_to_nobody_else(server, model):
    spare = server.integration("model", base_url=f"{model.url}/v1", model="spare")
    main = server.integration("model", base_url=f"{model.url}/v1", model="main", fallback=spare)
    thinking = [delta(reasoning_content="Let me "), delta(reasoning_content="think.")]
    chat = run(server, model, [*thinking, piece(LYON, extra_content={"seal": "x"}), DONE], 400, integration=main)
    own, other = (request.json["messages"][2] for request in model.requests[1:])
    assert (own["reasoning_content"], own["tool_calls"][0]["extra_content"]) == ("Let me think.", {"seal": "x"})
    assert "think" not in str(other)
    assert "seal" not in str(other)
    assert chat.said == ["Done."]


def test_only_the_options_that_are_set_are_sent(server, model):
    run(server, model)
    assert set(model.requests[0].json) == {"model", "messages", "tools", "stream", "stream_options"}
    options = {"temperature": 0, "max_tokens": 9}
    name = server.integration("model", base_url=model.url, model="m", report_usage=False, **options)
    run(server, model, integration=name)
    sent = model.requests[-1].json
    assert {key: sent[key] for key in sent.keys() - {"model", "messages", "tools", "stream"}} == options
