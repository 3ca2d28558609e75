format: 1
key: read-page
name: Test flow
start: read
steps:
  read:
    type: read_page
    url: https://wiki.example/{{ topic }}
    next: say
  say:
    type: message
    text: Read.
variables:
  topic: a/b?c
