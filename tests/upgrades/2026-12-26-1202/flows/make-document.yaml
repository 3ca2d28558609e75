format: 1
key: make-document
name: Test flow
start: make
steps:
  make:
    type: make_document
    template: '{{ report }}'
    markdown_values: true
variables:
  report: '# Title'
