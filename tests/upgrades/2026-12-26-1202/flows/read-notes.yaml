format: 1
key: read-notes
name: Test flow
start: read
steps:
  read:
    type: read_notes
    kept_for: user
    save_as: kept
    next: show
  show:
    type: message
    text: '{{ kept.notes[0].text }}'
