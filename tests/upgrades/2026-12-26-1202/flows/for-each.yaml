format: 1
key: for-each
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: first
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
      first: on_first
  on_first:
    type: function_handler
    next: loop
  loop:
    type: for_each
    items:
      - a
      - b
    next: give
  give:
    type: return_result
    value: '{{ item }}'
