format: 1
key: read-file
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: read
        parameters:
          - name: name
          - name: part
            type: integer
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
      read: on_read
  on_read:
    type: function_handler
    next: read
  read:
    type: read_file
    file: '{{ args.name }}'
    part: '{{ args.part }}'
