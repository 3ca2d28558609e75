shows what the code made, and tells the model only of it:
  variables: {prices: [1, 2], private: x}
  agent:
    handlers: {run_code: work}
  steps:
    work: {type: interpreter, source: "{{ args.code }}", inputs: {prices: "{{ prices }}", unused: "{{ nothing }}"}}
  script:
    - start: Add them up.
    - model: [run_code: {code: "sum(prices)  # {{ private }}"}]
      effects: [{kind: interpreter, source: "sum(prices)  # {{ private }}", inputs: {prices: [1, 2]}, repeatable: true}]
    - result:
        output: {value: 3, shown: [A chart]}
        tables: []
        charts: [{mark: bar}]
        files: []
      messages: [{text: "", charts: [{mark: bar}]}]
      results: [{value: 3, shown: [A chart]}]

gives the model its error:
  agent:
    handlers: {run_code: work}
  steps:
    work: {type: interpreter, source: "{{ args.code }}"}
  script:
    - start: Divide.
    - model: [run_code: {code: 1 / 0}]
    - fail: {kind: code, message: division by zero}
      results: [{error: …division by zero}]
      messages: []
