format: 1
key: search-knowledge
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: f
        schema:
          type: object
  run:
    type: run_agent
    agent: host
    next:
      conversation: talk
      functions: calls
      after_function: check
      before_reply: check
  talk:
    type: conversation
  calls:
    type: functions_call
    next:
      f: on_f
  on_f:
    type: function_handler
    next: search
  check:
    type: condition
    cases:
      - name: bad
        when: "'secret' in guard.value | string"
    next:
      bad: block
  block:
    type: guard_block
    text: Not here.
  search:
    type: search_knowledge
    knowledge: base
