format: 1
key: delegate
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: You coordinate.
    next: run
    functions:
      - name: research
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
      research: on_research
  on_research:
    type: function_handler
    next: give
  give:
    type: delegate
    task: Find the price
    save_as: found
    next:
      agent: expert
  expert:
    type: agent
    label: Expert
    instructions: You research.
    integration: small
    functions:
      - name: look
    next: work
  work:
    type: run_agent
    agent: expert
    next:
      functions: tools
  tools:
    type: functions_call
    next:
      look: seen
  seen:
    type: delegate
    task: Buy it
    next:
      agent: buyer
  buyer:
    type: agent
    label: Buyer
    functions:
      - name: pay
        requires_approval: true
    next: buy
  buy:
    type: run_agent
    agent: buyer
    next:
      functions: paying
  paying:
    type: functions_call
    next:
      pay: card
  card:
    type: ask
    text: Which card?
