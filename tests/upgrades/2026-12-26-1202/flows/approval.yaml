format: 1
key: approval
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
      before_reply: review
  talk:
    type: conversation
  calls:
    type: functions_call
    next: {}
  review:
    type: approval
    title: Send this?
    details: '{{ guard.value }}'
    notice: ''
    next: run
