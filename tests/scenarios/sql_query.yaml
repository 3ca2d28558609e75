binds its values, and saves the rows:
  variables: {who: "O'Brien"}
  steps:
    find: {type: sql_query, integration: shop, query: "SELECT id FROM people WHERE name = :name", parameters: {name: "{{ who }}"}, save_as: found}
  script:
    - effects: [{kind: sql, query: "SELECT id FROM people WHERE name = :name", parameters: {name: "O'Brien"}, max_rows: 30, repeatable: true}]
    - result: {columns: [id], rows: [[7]], truncated: false}
      variables: {found: {columns: [id], rows: [[7]], truncated: false}}
      outcome: ended

does not repeat a write whose outcome is unknown:
  agent:
    handlers: {query: change}
  steps:
    change: {type: sql_query, integration: shop, query: "{{ args.sql }}"}
  script:
    - start: Tidy up.
    - model: [query: {sql: "/* select */ WITH old AS (SELECT 1) DELETE FROM people"}]
      effects: [{kind: sql, repeatable: false}]
    - fail: {kind: unknown_outcome, message: It may have taken effect.}
    - model: [query: {sql: DELETE FROM people}]
      results: [{error: It is not known whether…}]

takes a read for a read, whatever words it holds:
  steps:
    find: {type: sql_query, integration: shop, query: "WITH a AS (SELECT (1), replace(note, ') delete', '') FROM b) SELECT * FROM a"}
  script:
    - effects: [{repeatable: true}]

fails when its expression is not text:
  variables: {sql: 5}
  steps:
    find: {type: sql_query, integration: shop, query: "{{ sql }}", next: {failure: sorry}}
    sorry: {type: message, text: "{{ error.message }}"}
  script:
    - said: [The query must be text…]
