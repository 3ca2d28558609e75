gives every call a result, and the conversation goes on:
  agent: {handlers: {slow: work}}
  steps:
    work: {type: code, source: "1", next: tell}
    tell: {type: message, text: Finished.}
  script:
    - start: Go
    - model: [slow: {}, slow: {}]
    - {stop: true, history: ["tool: …cancelled…", "tool: …cancelled…"], effects: [], outcome: waiting}
    - {late_result: {value: 1, printed: ""}, events: [{type: ignored}], said: []}
    - {user: Again, effects: [{kind: model}]}

drops a model's reply:
  agent: {}
  script:
    - start: Go
    - {stop: true, outcome: waiting, error: null}
    - {late_result: {text: Too late}, said: [], history: []}

does nothing while the user is awaited:
  steps:
    name: {type: ask, text: Name?}
  script:
    - {stop: true, events: [{type: ignored}], outcome: waiting}

outside an agent, fails the step:
  steps:
    work: {type: code, source: "1", next: {failure: tell}}
    tell: {type: message, text: "{{ error.kind }}"}
  script:
    - {stop: true, said: [cancelled]}

says that a sent request may have taken effect:
  agent: {handlers: {pay: charge}}
  steps:
    charge: {type: http_request, method: POST, url: "https://shop.example/charges"}
  script:
    - start: Pay
    - model: [pay: {}]
    - {stop: true, results: [{error: "…may have taken effect."}]}
