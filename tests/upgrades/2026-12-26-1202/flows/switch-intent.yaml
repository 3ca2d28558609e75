format: 1
key: switch-intent
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions: []
  run:
    type: run_agent
    agent: host
    next:
      conversation: talk
      functions: calls
      switch_intent: switch
  talk:
    type: conversation
  calls:
    type: functions_call
    next: {}
  switch:
    type: switch_intent
    intents:
      - name: hours
    next:
      hours: hours
      other: shrug
  hours:
    type: message
    text: Nine to five.
  shrug:
    type: message
    text: I only know bikes.
