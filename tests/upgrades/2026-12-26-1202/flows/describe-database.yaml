format: 1
key: describe-database
name: Test flow
start: describe
steps:
  describe:
    type: describe_database
    integration: shop
    tables:
      - people
    save_as: schema
    next: tell
  tell:
    type: message
    text: '{{ schema }}'
