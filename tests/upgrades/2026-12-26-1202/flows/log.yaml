format: 1
key: log
name: Test flow
start: call
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: pay
        requires_approval: true
        parameters:
          - name: amount
            type: integer
            required: true
  run:
    type: run_agent
    agent: host
    next:
      conversation: talk
      functions: calls
      before_function: note
  talk:
    type: conversation
  calls:
    type: functions_call
    next:
      pay: on_pay
  on_pay:
    type: function_handler
    next: give
  call:
    type: call_function
    run_agent: run
    function: pay
    arguments:
      amount: '{{ n }}'
    save_as: paid
    next:
      failure: sorry
  note:
    type: log
    text: '{{ guard.function }}'
  give:
    type: return_result
    value:
      paid: '{{ args.amount }}'
  sorry:
    type: message
    text: '{{ error.message }}'
variables:
  n: 5
