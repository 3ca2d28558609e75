format: 1
key: guard-change
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: pay
        requires_approval: args.amount > 50
        parameters:
          - name: amount
            type: integer
          - name: to
  run:
    type: run_agent
    agent: host
    next:
      conversation: talk
      functions: calls
      before_function: cap
      after_function: wrap
  talk:
    type: conversation
  calls:
    type: functions_call
    next:
      pay: on_pay
  on_pay:
    type: function_handler
    next: give
  cap:
    type: guard_change
    value:
      amount: '{{ [args.amount, 50] | min }}'
  give:
    type: return_result
    value: '{{ args }}'
  wrap:
    type: guard_change
    value:
      from: '{{ guard.function }}'
      was: '{{ guard.value }}'
