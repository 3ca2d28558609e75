format: 1
key: interpreter
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: run_code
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
      run_code: on_run_code
  on_run_code:
    type: function_handler
    next: work
  work:
    type: interpreter
    source: '{{ args.code }}'
    inputs:
      prices: '{{ prices }}'
      unused: '{{ nothing }}'
variables:
  prices: [1, 2]
  private: x
