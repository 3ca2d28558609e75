an agent looks into a call and approves it:
  agent: &clerk
    handlers: {refund: paid}
    functions:
      - &refund
        name: refund
        parameters: [{name: amount, type: number}]
        requires_approval: true
        approval: &terms {by: agent, agent: checker, agent_may: decide, agent_when: args.amount <= 100, expires_in: 60}
  steps: &steps
    paid: {type: return_result, value: Paid}
    checker: {type: agent, label: Checker, integration: strict, functions: [{name: order}], next: check}
    check: {type: run_agent, agent: checker, next: {functions: tools, goal_achieved: never}}
    tools: {type: functions_call, next: {order: order}}
    order: {type: return_result, value: It was torn}
    never: {type: end}
  script:
    - start: Refund me
    - model: &small [refund: {amount: 40}]
      tasks: []
      told: ["user: Refund me", "note: Review this request.…40…"]
      effects: [{integration: strict, functions: [order, goal_achieved], held: true}]
    - {model: [order: {}], results: [It was torn]}
    - model: &approval [goal_achieved: {decision: approve, reasons: Torn.}]
      said: []
      tasks: [{step: run, review: {agent: Checker, decision: approve, reasons: Torn., decided: true}}]
      events: [{type: task_closed, status: approved, by: Checker, by_agent: true, comment: Torn.}]
      history: ["tool: Paid"]

it rejects, and the caller is told why:
  agent: *clerk
  steps: *steps
  script:
    - start: Refund me
    - model: *small
    - {model: [goal_achieved: {decision: reject, reasons: Too late.}], history: ["tool: …reviewing agent did not approve…Too late.…"]}

it passes the task to a person, who may change the arguments:
  agent: *clerk
  steps: {<<: *steps, paid: {type: return_result, value: "Paid {{ args.amount }}"}}
  script:
    - start: Refund me
    - model: *small
    - model: [goal_achieved: {decision: pass, reasons: Unsure.}]
      tasks: [{expires_in: 60.0, review: {agent: Checker, decision: pass, reasons: Unsure., decided: false}}]
      said: [This needs a colleague's approval.…]
    - {act: {action: approve, edit: {amount: 20}}, results: [Paid 20]}

outside the author's rule it only advises:
  agent: *clerk
  steps: *steps
  script:
    - start: Refund me
    - model: [refund: {amount: 101}]
    - {model: *approval, closed: [], tasks: [{review: {agent: Checker, decision: approve, reasons: Torn., decided: false}}]}
    - {after: 60, closed: [expired], results: [{error: Nobody approved…}]}

by default it only advises:
  agent: {<<: *clerk, functions: [{<<: *refund, approval: {by: agent, agent: checker}}]}
  steps: *steps
  script:
    - start: Refund me
    - model: *small
    - {model: *approval, closed: [], outcome: waiting}

one that may only reject cannot approve:
  agent: {<<: *clerk, functions: [{<<: *refund, approval: {<<: *terms, agent_may: reject}}]}
  steps: *steps
  script:
    - start: Refund me
    - model: *small
    - {model: *approval, closed: [], outcome: waiting}

plain words decide nothing, and a failure goes to a person:
  agent: *clerk
  steps: *steps
  script:
    - start: Refund me
    - model: *small
    - {model: I approve., tasks: [], outcome: running}
    - fail: {kind: model, message: Overloaded.}
      tasks: [{review: {agent: Checker, decision: pass, reasons: It did not decide. Overloaded., decided: false}}]

it fills in the form of an Approval step, or a person does:
  steps:
    ask: {type: approval, title: "Ship?", by: agent, agent: checker, agent_may: approve, save_as: verdict,
          fields: [{name: carrier, required: true}, {name: note}], next: {approved: ask}}
    <<: *steps
  start: ask
  script:
    - model: [goal_achieved: {decision: approve, reasons: Fine., values: {carrier: Post}}]
      variables: {verdict: {approved: true, comment: Fine., values: {carrier: Post, note: null}, agent: Checker}}
    - {model: *approval, closed: [], tasks: [{title: "Ship?", step: ask}]}

Stop cancels the review:
  agent: *clerk
  steps: *steps
  script:
    - start: Refund me
    - model: *small
    - {stop: true, history: ["tool: …cancelled…"], tasks: [], outcome: waiting}

what it looks up is not listed under a reply:
  agent: *clerk
  steps: {<<: *steps, order: {type: search_knowledge, knowledge: fraud}}
  script:
    - start: Refund me
    - model: *small
    - model: [order: {}]
    - result: [{id: p1, file: fraud.md, heading: "", page: null, row: null, text: Signs of fraud, score: 1}]
    - {model: [goal_achieved: {decision: pass, reasons: Unsure.}], sources: []}
    - act: approve
    - {model: Paid., sources: []}
