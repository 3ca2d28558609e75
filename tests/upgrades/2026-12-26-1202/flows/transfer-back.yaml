format: 1
key: transfer-back
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    label: Front desk
    functions:
      - name: billing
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
      billing: on_billing
  on_billing:
    type: function_handler
    next: pass
  pass:
    type: transfer
    note: About an invoice
    next:
      agent: clerk
  clerk:
    type: agent
    label: Billing
    integration: small
    functions:
      - name: back
      - name: other
    next: serve
  serve:
    type: run_agent
    agent: clerk
    next:
      functions: tools
      goal_achieved: solved
  tools:
    type: functions_call
    next:
      back: back
      other: other
  back:
    type: transfer_back
    summary: It is paid
  other:
    type: return_result
  solved:
    type: goal_achieved
