import json
from xml.etree import ElementTree

import pytest

from tests.support.documents import agent_flow, flow, message, request
from tests.support.files import workbook
from tests.support.peers import calls, says
from tests.support.servers import ROOT

ROWS = [["Question", "Contains", "Variable n", "Notes"], ["Café, twice", 2, 2, "x"], ["Café, twice", "Café", 0, None]]


@pytest.mark.parametrize(
    "file",
    [
        ("a.csv", 'question,contains,variable n,Notes\n"Café, twice",2,2,x\n"Café, twice",Café,0,\n'.encode()),
        (
            "a.csv",
            "QUESTION;CONTAINS;VARIABLE n;Notes\r\n\r\nCafé, twice;2;2;x\r\nCafé, twice;Café;0\r\n".encode("cp1252"),
        ),
        ("a.xlsx", workbook(Cases=[["Cases for March"], [], *ROWS])),
    ],
    ids=["clean", "as Excel saves it", "workbook"],
)
def test_a_table_becomes_cases(evaluate, server, file):
    evaluate.store(flow(say=message("{{ message }} {{ n + 0 }}")))
    added = server.api.post(f"{evaluate.path}/table", files={"file": file}).json()
    assert added == {"names": ["Café, twice", "Café, twice 2"], "left_out": ["the column “Notes”"]}
    assert evaluate.run()["passed"]


def test_what_cannot_be_stored_is_named_and_changes_nothing(evaluate, server):
    evaluate.store(flow(say=message("Hi")), {"turns": "Hi"})
    before = server.api.get(evaluate.path)
    checks = [{"type": "contain"}, {"type": "regex", "expected": "("}, {"type": "call_count", "expected": {"a": "x"}}]
    problems = server.api.put(evaluate.path, json={"cases": [{"name": "a", "checks": checks}]}).json()["problems"]
    assert [problem["field"] for problem in problems] == [
        f"cases.0.checks.{end}" for end in ("0", "1.expected", "2.expected.a")
    ]
    assert "did you mean `contains`" in problems[0]["message"]
    for text, cause in [
        (b"a,b\n1,2", "Its columns are “a”, “b”"),
        (b"message,exact\nHi,x\n,y", "Row 3 has no message"),
        (b"message;variable n\nHi;3,5", "“3,5” can be read in two ways"),
        (b"message;variable n\nHi;1.200", "“1.200” can be read in two ways"),
        (b"message;variable day\nHi;05/03/2027", "“05/03/2027” is a date in a local order"),
        (b"message;variable n\nHi;#DIV/0!", "an error of the spreadsheet"),
    ]:
        assert cause in server.api.post(f"{evaluate.path}/table", files={"file": ("a.csv", text)}).json()["detail"]
    assert server.api.put(evaluate.path, json={}, headers={"If-Match": '"old"'}).status_code == 412
    assert server.api.get(evaluate.path).headers["ETag"] == before.headers["ETag"]
    exported = server.api.get(f"{evaluate.path}/export").text
    copy = server.json("POST", evaluate.path.removesuffix("/main"), {"name": "main.eval.yaml", "file": exported})
    assert (copy["name"], server.json("GET", f"{evaluate.path}-2")) == ("main-2", before.json())


def test_a_conversation_becomes_a_case_that_passes_and_changes_nothing(evaluate, server, model, business):
    document = agent_flow(
        {"look": "get", "book": "post"},
        {"functions": [{"name": "book", "requires_approval": True}]},
        get=request(f"{business.url}/look", "GET"),
        post=request(f"{business.url}/book"),
    )
    evaluate.store(document)
    model.script = [calls("look") + calls("book"), says("Booked.")] * 2
    chat = server.chat(document, "A table")
    server.json("POST", f"/tasks/{chat.task()['id']}/decision", {"approved": True})
    assert server.json("POST", f"{evaluate.path}/cases", {"conversation": chat.id})["names"] == ["A table"]
    (case,) = server.json("GET", evaluate.path)["cases"]
    assert case["checks"] == [{"type": "call_order", "expected": ["look", "book"]}]
    assert evaluate.run()["passed"]
    assert [sent.method for sent in business.requests] == ["GET", "POST", "GET"]


def test_what_was_said_to_an_operator_is_no_turn_of_the_case(evaluate, server):
    document = flow(person={"type": "handoff", "next": {"returned": "bye"}}, bye=message("Bye"))
    evaluate.store(document)
    chat = server.chat(document, "A person, please")
    chat.send("Hello, are you a person?")
    server.json("POST", f"/tasks/{chat.task()['id']}/handoff", {"action": "give_back"})
    server.json("POST", f"{evaluate.path}/cases", {"conversation": chat.id})
    assert server.json("GET", evaluate.path)["cases"][0]["turns"] == ["A person, please"]
    assert evaluate.run()["passed"]


def test_a_filled_in_form_is_refused_and_not_taken_for_its_words(evaluate, server):
    document = flow(ask={"type": "ask", "text": "Who?", "answer": "form", "fields": [{"name": "name"}]})
    evaluate.store(document)
    chat = server.chat(document)
    chat.send("Name: Kim", values={"name": "Kim"})
    assert "a form" in server.api.post(f"{evaluate.path}/cases", json={"conversation": chat.id}).json()["detail"]


def test_every_example_brings_a_set_that_fits_it(evaluate, server, model):
    for path in (ROOT / "examples").glob("*.yaml"):
        key = server.json("POST", "/flows", {"example": path.stem})["key"]
        evaluate.path = f"/flows/{key}/evaluation-sets/basics"
        run = evaluate.start()
        server.json("POST", f"/evaluations/{run['id']}/stop")
        assert (run["total"] > 1, evaluate.read(run)["report"]["warnings"]) == (True, [])


def test_the_command_runs_files_and_reports_failures_with_their_traces(server, tmp_path):
    inner = flow(say=message("Hello <b>\x01"))
    outer = flow(call={"type": "call_flow", "flow": inner["key"]})
    cases = [{"name": text, "checks": [{"type": "contains", "expected": text}]} for text in ("Hello", "Bye\x01")]
    files = {inner["key"]: inner, outer["key"]: outer, "ci.eval": {"flow": outer["key"], "cases": cases}}
    for name, document in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(document))
    server.json("PUT", f"/flows/{outer['key']}", outer)
    options = ["--junit", tmp_path / "out/junit.xml", "--server", server.url, f"--key={server.key}"]
    done = server.run("eval", tmp_path / "ci.eval.json", *options)
    assert (done.returncode, "1 of 2 cases passed." in done.stdout) == (1, True), done.stderr
    tests = ElementTree.parse(tmp_path / "out/junit.xml").iter("testcase")
    assert [(test.get("name"), len(test)) for test in tests] == [("Hello", 0), ("Bye", 1)]
    (run,) = server.json("GET", f"/flows/{outer['key']}/evaluation-sets/ci/runs")["results"]
    (failure,) = server.json("GET", f"/evaluations/{run['id']}")["report"]["cases"][1]["attempts"]
    assert server.json("GET", f"/conversations/{failure['conversation']}")["messages"][0]["text"] == "Hello <b>\x01"
