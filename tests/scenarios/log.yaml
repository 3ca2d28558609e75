writes to the trace and not to the user:
  steps:
    note: {type: log, level: warning, text: "Got {{ message }}"}
  script:
    - start: Hi
      events: [{type: log, step: note, level: warning, text: Got Hi}]
      said: []
      history: []
