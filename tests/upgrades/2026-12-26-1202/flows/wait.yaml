format: 1
key: wait
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    parallel_calls: true
    functions:
      - name: slow
        schema:
          type: object
      - name: hang_up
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
      slow: on_slow
      hang_up: on_hang_up
  on_slow:
    type: function_handler
    next: pause
  on_hang_up:
    type: function_handler
    next: stop
  pause:
    type: wait
    seconds: 60
  stop:
    type: end
