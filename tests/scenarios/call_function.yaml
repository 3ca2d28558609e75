goes through the function's guard, approval and handler:
  agent: &agent
    handlers: {pay: give}
    exits: {before_function: note}
    functions: [{name: pay, requires_approval: true, parameters: [{name: amount, type: integer, required: true}]}]
  start: call
  steps: &steps
    call: {type: call_function, run_agent: run, function: pay, arguments: {amount: "{{ n }}"}, save_as: paid, next: {failure: sorry}}
    note: {type: log, text: "{{ guard.function }}"}
    give: {type: return_result, value: {paid: "{{ args.amount }}"}}
    sorry: {type: message, text: "{{ error.message }}"}
  variables: {n: 5}
  script:
    - {path: [call, note], tasks: [{details: {amount: 5}}]}
    - {act: approve, variables: {paid: {paid: 5}}, outcome: ended}

fails when the call is rejected:
  {agent: *agent, start: call, steps: *steps, variables: {n: 5}, script: [{act: reject, said: [The operator did not…]}]}

fails on arguments that do not fit:
  {agent: *agent, start: call, steps: *steps, variables: {n: five}, script: [{said: [Wrong arguments…], tasks: []}]}
