gives the specialist the task alone, and the coordinator its answer:
  agent: &coordinator {instructions: You coordinate., handlers: {research: give}}
  steps: &team
    give: &give {type: delegate, task: Find the price, save_as: found, next: {agent: expert}}
    expert: &expert
      type: agent
      label: Expert
      instructions: You research.
      integration: small
      functions: [{name: look}]
      next: work
    work: &work {type: run_agent, agent: expert, next: {functions: tools}}
    tools: {type: functions_call, next: {look: seen}}
    seen: {type: return_result, value: 40 euros}
  script:
    - start: How much is it?
    - model: [research: {}]
      told: ["note: Your task: Find the price"]
      effects: [{integration: small, system: "…You research.…does not see what you write…", functions: [look], held: true}]
      events: [{type: agent_started, kind: task, agent: Expert, task: Find the price, within: c5, call: c7}]
    - model: {text: Let me look., calls: [{name: look}]}
      said: []
      events: [{type: function_called, name: look, within: c7}]
    - model: It costs 40 euros.
      said: []
      variables: {found: {summary: It costs 40 euros.}}
      told: ["user: How much is it?", "assistant: research()", 'tool: {"summary":…"It costs 40 euros."}']
    - {model: Forty., messages: [{text: Forty., agent: Agent}], outcome: waiting}

shows the messages, without calls, when the author chooses:
  agent: &with_stock {handlers: {research: give, stock: seen}}
  steps: {<<: *team, give: {<<: *give, history: messages}}
  script:
    - start: Any left?
    - model: [stock: {}]
    - model: Some.
    - user: How much?
    - model: {text: One moment., calls: [{name: research}]}
      told: ["user: Any left?", "assistant: Some.", "user: How much?", "assistant: One moment.", "note: Your task: …"]

shows everything but the call that is under way:
  agent: *with_stock
  steps: {<<: *team, give: {<<: *give, history: everything}}
  script:
    - start: Any left?
    - model: [stock: {}]
    - model: [research: {}]
      told: ["user: Any left?", "assistant: stock()", "tool: 40 euros", "note: Your task: …"]

shows only the latest turns:
  agent: *coordinator
  steps: {<<: *team, give: {<<: *give, history: everything, turns: 1}}
  script:
    - start: My PIN is 1234
    - model: Do not tell me.
    - user: How much?
    - {model: [research: {}], told: ["user: How much?", "note: Your task: …"]}

runs specialists at once, each with a history of its own:
  agent:
    parallel_calls: true
    functions: [{name: research, parameters: [{name: about}]}]
    handlers: {research: give}
  steps: {<<: *team, give: {<<: *give, task: "{{ args.about }}"}, expert: {<<: *expert, instructions: "On {{ args.about }}."}}
  script:
    - start: Compare
    - model: [research: {about: tents}, research: {about: stoves}]
      effects: [{system: …On tents.…}, {system: …On stoves.…}]
    - {model: Dear., effects: [], told: ["note: Your task: stoves"]}
    - {model: Cheap., history: ["tool: …Dear.…", "tool: …Cheap.…"]}

asks the user and waits for approval two agents down:
  agent: *coordinator
  steps:
    <<: *team
    seen: {type: delegate, task: Buy it, next: {agent: buyer}}
    buyer: {type: agent, label: Buyer, functions: [{name: pay, requires_approval: true}], next: buy}
    buy: {type: run_agent, agent: buyer, next: {functions: paying}}
    paying: {type: functions_call, next: {pay: card}}
    card: {type: ask, text: "Which card?"}
  script:
    - start: Get me one
    - model: [research: {}]
    - model: [look: {}]
    - {model: [pay: {}], tasks: [{title: "Pay?"}], outcome: waiting}
    - {user: Are you there?, effects: []}
    - {act: approve, messages: [{text: "Which card?", agent: Buyer}], effects: []}
    - {user: The blue one, told: ["note: Your task: Buy it", "assistant: pay()", "tool: The blue one"]}
    - model: Bought.
    - {model: It is bought., history: ["tool: …It is bought.…", "user: Are you there?"]}
    - {model: Done., said: [Done.]}

leaves a message that comes meanwhile to the coordinator:
  agent: *coordinator
  steps: {<<: *team, seen: {type: wait, seconds: 60}}
  script:
    - start: How much?
    - model: [research: {}]
    - model: [look: {}]
    - user: In dollars, please
    - {after: 60, told: ["note: …", "assistant: look()", "tool: …"]}
    - {model: "40", history: ["tool: …", "user: In dollars, please"]}

must hand in the outputs of its goal:
  agent: *coordinator
  steps:
    <<: *team
    work: {<<: *work, next: {functions: tools, goal_achieved: answer}}
    answer: {type: goal_achieved, outputs: [{name: price, type: number, required: true}]}
  script:
    - start: How much?
    - model: [research: {}]
    - {model: It is 40., told: ["note: Your task…", "assistant: It is 40.", "note: Nobody reads…"]}
    - model: [goal_achieved: {summary: Found, price: 40}]
      variables: {found: {summary: Found, price: 40}}
      events: [{type: function_returned, name: goal_achieved, for_agent: true}, {type: function_returned, name: research}]

tells the coordinator that a specialist failed:
  agent: *coordinator
  steps: {<<: *team, expert: {<<: *expert, max_rounds: 1}}
  script:
    - start: How much?
    - model: [research: {}]
    - {fail: {kind: model, message: Overloaded.}, results: [{error: Expert did not finish. Overloaded.}], error: null}
    - model: [research: {}]
    - {model: [look: {}], results: [40 euros, {error: Expert did not finish. The agent called its model 1 times…}]}

keeps a specialist within the coordinator's budget:
  agent: {<<: *coordinator, run: {token_budget: 100}}
  steps: *team
  script:
    - start: How much?
    - model: [research: {}]
    - {model: {calls: [{name: look}], usage: {output_tokens: 100}}, effects: [], error: {kind: budget}}

is cancelled by Stop, and the coordinator goes on:
  agent: *coordinator
  steps: *team
  script:
    - start: How much?
    - model: [research: {}]
    - {stop: true, results: [{error: …cancelled…}], events: [{type: agent_returned, failed: true}], outcome: waiting}
    - {late_result: {text: "40"}, effects: []}
    - {user: Never mind, effects: [{integration: default}]}

holds the coordinator's function back after a specialist's unknown outcome:
  agent: *coordinator
  steps: {<<: *team, seen: {type: http_request, method: POST, url: "https://shop.example/"}}
  script:
    - start: Buy it
    - model: [research: {}]
    - model: [look: {}]
    - fail: {kind: unknown_outcome, message: No answer}
    - model: I do not know.
    - {model: [research: {}], results: [{error: It is not known…}]}

tells the coordinator what a specialist had done before it failed or was stopped:
  agent: *coordinator
  steps: {<<: *team, seen: {type: http_request, method: POST, url: "https://shop.example/"}}
  script:
    - start: Buy it
    - model: [research: {}]
    - model: [look: {}]
    - result: &bought {status: 200, headers: {}, body: {}}
    - fail: {kind: model, message: Overloaded.}
      results: [{error: "Expert did not finish. Overloaded. Before that, these had run and may have changed something: look."}]
    - model: [research: {}]
    - model: [look: {}]
    - result: *bought
    - {stop: true, results: [{error: "…cancelled…may have changed something: look."}]}

puts the questions of specialists that work at once one after the other:
  agent: {<<: *coordinator, parallel_calls: true}
  steps: {<<: *team, seen: {type: ask, text: "Which?"}}
  script:
    - start: Compare
    - model: [research: {}, research: {}]
    - {model: [look: {}], said: ["Which?"]}
    - {model: [look: {}], said: []}
    - {user: Tents, said: ["Which?"], results: [Tents]}
    - {user: Stoves, said: [], results: [Stoves]}

works with no coordinator, and with a specialist in another flow:
  steps:
    give: {type: delegate, task: Write a slogan, save_as: made, next: {agent: other, success: show}}
    other: {type: call_flow, flow: writer}
    show: {type: message, text: "{{ made.summary }}"}
  flows:
    writer: {agent: {}}
  script:
    - told: ["note: Your task: Write a slogan"]
    - {model: Just camp., said: [Just camp.], outcome: ended}

ends agents that delegate to each other for ever:
  agent: {handlers: {again: give}}
  steps:
    give: {type: delegate, task: Again, next: {agent: host}}
  limits: {subflow_depth: 3}
  script:
    - start: Go
    - model: [again: {}]
    - {model: [again: {}], results: [{error: Agents call each other more than 3 deep.}]}
