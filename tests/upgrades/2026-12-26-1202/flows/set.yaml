format: 1
key: set
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    parallel_calls: true
    functions:
      - name: pay
        requires_approval: true
        available_when: open
      - name: close
        schema:
          type: object
  run:
    type: run_agent
    agent: host
    next:
      conversation: talk
      functions: calls
  talk:
    type: conversation
  calls:
    type: functions_call
    next:
      pay: on_pay
      close: on_close
  on_pay:
    type: function_handler
    next:
  on_close:
    type: function_handler
    next: shut
  shut:
    type: set
    values:
      open: false
variables:
  open: true
