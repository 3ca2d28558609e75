leaves an agent for good, from its handler:
  variables: {old: 1}
  agent: {handlers: {transfer: leave}}
  steps:
    leave: {type: go_to_flow, flow: desk, inputs: {topic: "{{ args.topic }}"}}
  flows:
    desk: {agent: {instructions: "{{ topic }} {{ old is defined }}"}}
  script:
    - start: A person please
    - model: [transfer: {topic: brakes}]
      variables: {topic: brakes}
      effects: [{system: "…brakes false"}]
      told: ["user: A person please", "assistant: transfer()", 'tool: {"ok": true}']

in a subflow, the new flow returns to the caller:
  steps:
    call: {type: call_flow, flow: first, save_as: got}
  flows:
    first: {steps: {leave: {type: go_to_flow, flow: second}}}
    second: {steps: {back: {type: end, outputs: {from: second}}}}
  script:
    - variables: {got: {from: second}}

fails when the flow is not there:
  steps:
    leave: {type: go_to_flow, flow: nowhere}
  script:
    - {outcome: failed, error: {kind: no_flow, step: leave}}
