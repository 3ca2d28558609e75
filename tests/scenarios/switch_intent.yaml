takes the intent's path, then the agent waits with its history:
  agent: &agent {exits: {switch_intent: switch}}
  steps:
    switch: {type: switch_intent, intents: [{name: hours}], next: {hours: hours, other: shrug}}
    hours: {type: message, text: Nine to five.}
    shrug: {type: message, text: I only know bikes.}
  script:
    - {start: "Open?", effects: [{functions: [switch_intent]}]}
    - {model: [switch_intent: {intent: hours}], said: [Nine to five.], effects: [], outcome: waiting}
    - user: Weather?
      told: ["user: Open?", "assistant: switch_intent()", "tool: …handled…", "assistant: Nine to five.", "user: Weather?"]
    - {model: [switch_intent: {intent: weather}], results: [{error: "…intent…"}]}
    - {model: [switch_intent: {intent: other}], said: [I only know bikes.]}

hands the message to another agent:
  agent: *agent
  steps:
    switch: {type: switch_intent, intents: [{name: billing}], next: clerk}
    clerk: {type: agent, instructions: You send invoices., next: run_clerk}
    run_clerk: {type: run_agent, agent: clerk}
  script:
    - start: My invoice
    - {model: [switch_intent: {intent: billing}], effects: [{system: "…You send invoices."}]}
    - model: Sent.
    - {user: Thanks, effects: [{system: "…You send invoices."}]}
