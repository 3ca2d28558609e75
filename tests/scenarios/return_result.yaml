gives text as it is and other values as JSON:
  agent: &echo {handlers: {echo: give}}
  steps:
    give: {type: return_result, value: "{{ args.value }}"}
  script:
    - start: Go
    - model: [echo: {value: 'a "b"'}, echo: {value: [é, 9007199254740993123]}, echo: {value: false}, echo: {value: ""}]
      history: ["assistant: …", 'tool: a "b"', 'tool: ["é", 9007199254740993123]', "tool: false", "tool:"]

is cut for the model with a note, and whole in the trace:
  limits: {result_characters: 100}
  agent: *echo
  steps:
    give: {type: return_result, value: "{{ 'x' * 500 }}end"}
  script:
    - start: Go
    - model: [echo: {}]
      results: ["xxx…xend"]
      history: ["assistant: echo()", "tool: xxx…cut…503 characters…limit is 100.]"]

ends a loop early:
  agent: {handlers: {first: loop}}
  steps:
    loop: {type: for_each, items: [a, b], next: give}
    give: {type: return_result, value: "{{ item }}"}
  script:
    - start: Go
    - {model: [first: {}], results: [a]}

fails outside a handler:
  steps:
    give: {type: return_result, value: 1}
  script:
    - {outcome: failed, error: {kind: no_call}}
