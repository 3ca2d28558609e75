runs its children with the reply, then waits for the user:
  agent: {}
  steps:
    talk: {type: conversation, save_as: reply, next: note}
    note: {type: log, text: "Said {{ reply }}"}
  script:
    - start: Hi
    - model: Hello.
      said: [Hello.]
      path: [talk, note]
      events: [{type: log, text: Said Hello.}]
      outcome: waiting

drawn back to the agent, does not make it speak again:
  agent: {run: {speaks_first: true}}
  steps:
    talk: {type: conversation, next: run}
  script:
    - {model: Hello., effects: [], outcome: waiting}
    - {user: Hi, told: ["assistant: Hello.", "user: Hi"]}

left unconnected, the reply is still delivered:
  agent: {exits: {conversation: null}}
  script:
    - start: Hi
    - {model: Hello., said: [Hello.], outcome: waiting}
