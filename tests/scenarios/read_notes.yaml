gives the notes to later steps:
  steps:
    read: {type: read_notes, kept_for: user, save_as: kept, next: show}
    show: {type: message, text: "{{ kept.notes[0].text }}"}
  script:
    - effects: [{kind: notes, action: read, kept_for: user}]
    - {result: {notes: [{topic: diet, text: No nuts}]}, said: [No nuts]}
