keeps values as text, and offers the file:
  variables: {who: "*Ann*"}
  steps:
    make: {type: make_document, name: Quote, template: "# For {{ who }}"}
  script:
    - effects: [{kind: pdf, name: Quote.pdf, markdown: "# For &#42;Ann&#42;", repeatable: true}]
    - result: {id: f1, name: Quote.pdf, size: 9, type: application/pdf, pages: 1, replaced: []}
      messages: [{files: [{id: f1, name: Quote.pdf, size: 9, type: application/pdf}]}]

takes a model's Markdown when told to:
  variables: {report: "# Title"}
  steps:
    make: {type: make_document, template: "{{ report }}", markdown_values: true}
  script:
    - effects: [{markdown: "# Title"}]
