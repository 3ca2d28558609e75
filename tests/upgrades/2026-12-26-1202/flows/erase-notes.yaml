format: 1
key: erase-notes
name: Test flow
start: forget
steps:
  forget:
    type: erase_notes
    topic: '{{ message }}'
