format: 1
key: handoff
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: human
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
      human: on_human
  on_human:
    type: function_handler
    next: pass
  pass:
    type: handoff
    summary: '{{ args.why }}'
    timeout: 60
    notice: One moment.
