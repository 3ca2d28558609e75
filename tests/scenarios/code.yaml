sends only the names that it mentions, and saves its value:
  variables: {price: 4, unused: 1}
  steps:
    total: {type: code, source: price * 2, save_as: sum}
  script:
    - effects: [{kind: code, source: price * 2, names: {price: 4}, timezone: UTC, repeatable: true}]
      outcome: running
    - result: {value: 8, printed: working}
      variables: {sum: 8}
      events: [{type: log, text: working, step: total}]
      outcome: ended

takes its failure exit:
  steps:
    divide: {type: code, source: 1 / 0, next: {failure: sorry}}
    sorry: {type: message, text: "{{ error.kind }}: {{ error.message }}"}
  script:
    - fail: {kind: code, message: division by zero}
      said: ["code: division by zero"]

sees an argument that was not given as None:
  agent:
    functions: [{name: quote, parameters: [{name: size, required: true}, {name: coupon}]}]
    handlers: {quote: work}
  steps:
    work: {type: code, source: 'args["coupon"] is None'}
  script:
    - start: How much?
    - model: [quote: {size: L}]
      effects: [{names: {args: {size: L, coupon: null}}}]
    - result: {value: false, printed: ""}
      results: [false]
      told: ["user: How much?", "assistant: quote()", "tool: false"]
