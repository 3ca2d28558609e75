format: 1
key: run-agent
name: Test flow
start: plan
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: find
        parameters:
          - name: id
            required: true
      - name: refund
        parameters:
          - name: amount
            type: number
            required: true
          - name: to
        requires_approval: args.amount > 100
      - name: resolve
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
      find: on_find
      refund: on_refund
      resolve: on_resolve
  on_find:
    type: function_handler
    next: found
  on_refund:
    type: function_handler
    next: paid
  on_resolve:
    type: function_handler
    next: plan
  plan:
    type: plan
    run_agent: run
    needs_approval: false
    learns: false
    show_in_chat: false
    next:
      after_plan: count
      before_step: check
      after_step: tell
      stopped: why
    save_as: made
  found:
    type: return_result
    value:
      total: 40
      status: delivered
  paid:
    type: return_result
    value:
      refunded: '{{ args }}'
  count:
    type: message
    text: '{{ plan.steps | length }} steps'
  check:
    type: condition
    cases:
      - name: pays
        when: plan.step.function == 'refund'
    next:
      pays: block
  block:
    type: guard_block
    text: No payments
  tell:
    type: message
    text: '{{ plan.step.result.total }}'
  why:
    type: message
    text: "{{ made.reason }}: {{ made.steps | map(attribute='status') | join(' ') }}"
