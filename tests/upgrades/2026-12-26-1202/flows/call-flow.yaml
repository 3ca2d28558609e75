format: 1
key: call-flow
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: delegate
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
      delegate: on_delegate
  on_delegate:
    type: function_handler
    next: sub
  sub:
    type: call_flow
    flow: clerk
