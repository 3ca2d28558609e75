label: Query database
description: The model answers from a SQL database, with queries that it writes itself.
icon: database
before:
  type: describe_database
  integration: sample-sales
  save_as: database_schema
instructions: |
  Take every figure from the database, with query_database. When a query fails, mend it and try again.

  {{ database_schema }}
function:
  name: query_database
  description: >-
    Run one SQL statement on the database that your instructions describe. Filter, group and sort in SQL:
    only the first rows come back, and `truncated` says whether there were more.
  parameters:
    - {name: sql, type: string, required: true, description: One SQL statement in the database's dialect.}
start: query
steps:
  query:
    type: sql_query
    integration: sample-sales
    query: "{{ args.sql }}"
