format: 1
key: code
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
      - name: quick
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
      quick: on_quick
  on_slow:
    type: function_handler
    next: slow_work
  on_quick:
    type: function_handler
    next: quick_work
  slow_work:
    type: code
    source: '1'
  quick_work:
    type: code
    source: '2'
