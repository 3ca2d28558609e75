gives later steps the schema as text:
  steps:
    describe: {type: describe_database, integration: shop, tables: [people], save_as: schema, next: tell}
    tell: {type: message, text: "{{ schema }}"}
  script:
    - effects: [{kind: sql_schema, integration: shop, tables: [people], repeatable: true}]
    - result: CREATE TABLE people (id);
      said: [CREATE TABLE people (id);]
