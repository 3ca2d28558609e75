format: 1
key: mcp-call
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: refund
        parameters:
          - name: order
            required: true
          - name: note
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
      refund: on_refund
  on_refund:
    type: function_handler
    next: call
  call:
    type: mcp_call
    integration: pay
    tool: refund
    arguments:
      id: '{{ args.order }}'
      note: '{{ args.note }}'
