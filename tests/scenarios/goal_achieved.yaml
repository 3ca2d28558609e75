hands over its outputs and leaves the agent:
  agent: &agent {handlers: {pay: broken}, exits: {goal_achieved: done}}
  steps: &steps
    broken: {type: log, text: "{{ args.card }}"}
    done:
      type: goal_achieved
      outputs: [{name: days, type: integer, required: true}, {name: note}]
      save_as: rental
      next: bye
    bye: {type: message, text: "{{ rental.days }} days."}
  script:
    - {start: Hi, effects: [{functions: [pay, goal_achieved]}]}
    - {model: [goal_achieved: {summary: Rented}], results: [{error: "…days…"}], outcome: running}
    - model: [goal_achieved: {summary: Rented, days: 3}]
      variables: {rental: {summary: Rented, days: 3, note: null}}
      said: [3 days.]
      outcome: ended

goes after the other calls of its reply, and not if one failed:
  agent: *agent
  steps: *steps
  script:
    - start: Hi
    - model: [goal_achieved: {summary: Paid, days: 1}, pay: {}]
      history: ["assistant: goal_achieved() pay()", "tool: …Another call…", "tool: …args.card…"]
    - {model: [goal_achieved: {summary: Paid, days: 1}, pay: {card: "4"}], outcome: ended}

may lead back to the agent, which keeps its history:
  agent: {exits: {goal_achieved: done}}
  steps:
    done: {type: goal_achieved, next: more}
    more: {type: message, text: Anything else?, next: run}
  script:
    - start: Hi
    - {model: [goal_achieved: {summary: Done}], effects: [], outcome: waiting}
    - user: A bell
      told: ["user: Hi", "assistant: goal_achieved()", "tool: …", "assistant: Anything else?", "user: A bell"]

is not offered while its exit is unconnected:
  agent: {}
  script:
    - {start: Hi, effects: [{functions: []}]}
    - {model: [goal_achieved: {summary: Done}], results: [{error: "…not available…"}]}
