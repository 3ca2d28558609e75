lets the specialist talk with the user, and tells the coordinator what they said:
  agent: &triage {label: Front desk, handlers: {billing: pass}}
  steps: &team
    pass: &pass {type: transfer, note: About an invoice, next: {agent: clerk}}
    clerk: {type: agent, label: Billing, integration: small, functions: [{name: back}, {name: other}], next: serve}
    serve: &serve {type: run_agent, agent: clerk, next: {functions: tools}}
    tools: {type: functions_call, next: {back: back, other: other}}
    back: {type: transfer_back, summary: It is paid}
    other: {type: return_result}
  script:
    - start: My invoice is wrong
    - model: [billing: {}]
      told: ["user: My invoice is wrong"]
      effects: [{integration: small, system: "…transferred to you…About an invoice", held: false}]
    - {model: Which one?, messages: [{text: Which one?, agent: Billing}], outcome: waiting}
    - {user: Number 7, effects: [{integration: small}]}
    - model: Mended.
    - user: When do you open?
    - model: [back: {}]
      effects: [{integration: default}]
      told:
        - "user: My invoice is wrong"
        - "assistant: billing()"
        - 'tool: {"summary":…"It is paid"}'
        - "assistant: Which one?"
        - "user: Number 7"
        - "assistant: Mended."
        - "user: When do you open?"
        - "note: …Billing…back with you.)"
    - {model: At nine., messages: [{agent: Front desk}]}

keeps each history to itself when the author chooses:
  agent: *triage
  steps: {<<: *team, pass: {<<: *pass, history: nothing, shares_back: false}}
  script:
    - start: A secret
    - {model: [billing: {}], told: []}
    - model: Hello
    - user: Another secret
    - {model: [back: {}], told: ["user: A secret", "assistant: billing()", "tool: …It is paid…"]}

comes back when the specialist reaches its goal:
  agent: *triage
  steps:
    <<: *team
    serve: {<<: *serve, next: {functions: tools, goal_achieved: solved}}
    solved: {type: goal_achieved}
  script:
    - start: Help
    - model: [billing: {}]
    - {model: [goal_achieved: {summary: Solved}], results: [{ok: true}, {summary: Solved}], effects: [{step: run}]}

leaves the user with the specialist after Stop, or a failure of its model:
  agent: *triage
  steps: *team
  script:
    - start: Help
    - model: [billing: {}]
    - {stop: true, results: [], outcome: waiting}
    - {stop: true, events: [{type: ignored}]}
    - {user: Again, effects: [{step: serve}]}
    - {fail: {kind: model, message: Overloaded}, error: {message: Overloaded}, results: []}
    - {user: Again, effects: [{step: serve}]}

goes back to an agent that already waits, however many came between:
  agent: *triage
  steps:
    <<: *team
    other: {type: transfer, next: {agent: engineer}}
    engineer: {type: agent, label: Support, functions: [{name: desk}], next: mend}
    mend: {type: run_agent, agent: engineer, next: {functions: moves}}
    moves: {type: functions_call, next: {desk: desk}}
    desk: {type: transfer, note: Not ours, next: {agent: host}}
  script:
    - start: Help
    - model: [billing: {}]
    - {model: [other: {}], told: ["user: Help"]}
    - model: Is it plugged in?
    - user: "Yes"
    - model: [desk: {}]
      events: [{type: agent_returned, agent: Support}, {type: agent_returned, agent: Billing}]
      told: ["user: Help", "assistant: billing()", "tool: …Not ours…", "assistant: Is it plugged in?", "user: Yes", "note: …"]

gives the conversation to one agent at a time:
  agent: {<<: *triage, parallel_calls: true}
  steps: *team
  script:
    - start: Help
    - model: [billing: {}, billing: {}]
      results: [{error: The conversation is already with Billing.}]
      effects: [{step: serve}]

ends the whole conversation from the specialist's path:
  agent: *triage
  steps: {<<: *team, other: {type: end}}
  script:
    - start: Help
    - model: [billing: {}]
    - {model: [other: {}], outcome: ended}
