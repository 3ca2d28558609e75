format: 1
key: browse
name: Test flow
start: order
steps:
  order:
    type: browse
    task: Order the dish.
    url: https://www.food.test/menu
    parameters:
      dish: '{{ dish }}'
      spicy: true
    fields:
      - name: total
        type: number
        required: true
    executor: small
    pages:
      - url: /checkout*
        instructions: No tip on {{ parameters.dish }}.
    needs_approval:
      - words: Pay
    notice: On it.
    save_as: bill
    approval:
      by: agent
      agent: checker
      agent_may: decide
      agent_when: parameters.spicy
  checker:
    type: agent
    next: check
  check:
    type: run_agent
    agent: checker
variables:
  dish: Lasagne
