from jsonschema import Draft7Validator

from flows.definition.diagram import mermaid
from flows.definition.files import read_file
from flows.definition.schema import flow_schema
from flows.steps import step_types
from tests.support.documents import flow, message
from tests.support.servers import ROOT


def test_a_diagram_names_exits_and_keeps_labels_as_text():
    document = flow(
        check={"type": "condition", "cases": [{"name": "big", "when": "1"}], "next": {"big": "say", "else": "end"}},
        say=message("Hi", label='Say "hi" <b>]', next="end"),
        end={"type": "odd", "next": "nowhere"},
    )
    assert [line.strip() for line in mermaid(document, step_types()).splitlines()] == [
        "flowchart LR",
        "start((Start)) --> s1",
        's1["check<br>(Condition)"]',
        's1 -->|"big"| s2',
        's1 -->|"else"| s3',
        's2["Say #34;hi#34; #60;b#62;#93;<br>(Message)"]',
        "s2 --> s3",
        's3["end<br>(Unknown step)"]',
    ]


def test_the_schema_takes_the_examples_and_finds_slips():
    Draft7Validator.check_schema(schema := flow_schema(step_types()))
    validator = Draft7Validator(schema)

    def faults(document):
        return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(document)]

    examples = list(ROOT.glob("examples/*.yaml"))
    assert examples
    assert [fault for path in examples for fault in faults(read_file(path))] == []
    assert "'txet' was unexpected" in " ".join(faults(flow(a=message("Hi", txet="Hi"))))
    assert len(faults(flow(a={"type": "mesage"}))) == 1
