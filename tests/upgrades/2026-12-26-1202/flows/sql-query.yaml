format: 1
key: sql-query
name: Test flow
start: host
steps:
  host:
    type: agent
    instructions: Help.
    next: run
    functions:
      - name: query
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
      query: on_query
  on_query:
    type: function_handler
    next: change
  change:
    type: sql_query
    integration: shop
    query: '{{ args.sql }}'
