block that function until the user speaks:
  agent: {handlers: {pay: call, look: null}}
  steps:
    call: {type: call_flow, flow: payment}
  flows:
    payment: {steps: {charge: {type: http_request, method: POST, url: "https://shop.example/charges"}}}
  script:
    - start: Pay
    - {model: [pay: {}], effects: [{kind: http, repeatable: false}]}
    - {fail: {kind: unknown_outcome, message: No answer}, results: [{error: No answer}]}
    - {model: [pay: {}, look: {}], results: [{error: "…not run again…"}, {ok: true}], effects: [{kind: model}]}
    - model: Shall I try again?
    - user: Do
    - {model: [pay: {}], effects: [{kind: http}]}

block it when the handler deals with the failure too:
  agent: {handlers: {pay: charge}}
  steps:
    charge: {type: http_request, method: POST, url: "https://shop.example/charges", next: {failure: explain}}
    explain: {type: return_result, value: "{{ error.kind }}"}
  script:
    - start: Pay
    - model: [pay: {}, pay: {}]
    - fail: {kind: unknown_outcome, message: No answer}
      results: [unknown_outcome, {error: "…not run again…"}]
