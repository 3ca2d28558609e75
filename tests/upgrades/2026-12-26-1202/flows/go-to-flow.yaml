format: 1
key: go-to-flow
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: transfer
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
      transfer: on_transfer
  on_transfer:
    type: function_handler
    next: leave
  leave:
    type: go_to_flow
    flow: desk
    inputs:
      topic: '{{ args.topic }}'
variables:
  old: 1
