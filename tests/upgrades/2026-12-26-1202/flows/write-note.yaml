format: 1
key: write-note
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    label: Host
    notes: user
    functions:
      - name: note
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
      note: on_note
  on_note:
    type: function_handler
    next: keep
  keep:
    type: write_note
    kept_for: user
    topic: diet
    text: '{{ message }}'
