reads the latest file, from its first part, when the model names neither:
  agent:
    functions: [{name: read, parameters: [{name: name}, {name: part, type: integer}]}]
    handlers: {read: read}
  steps:
    read: {type: read_file, file: "{{ args.name }}", part: "{{ args.part }}"}
  script:
    - start: What does it say?
    - model: [read: {}]
      effects: [{kind: attachment, file: null, part: 1}]
    - result: {name: a.txt, text: Hello}
      results: [{name: a.txt, text: Hello}]

refuses a part that is no number:
  steps:
    read: {type: read_file, part: last, next: {failure: sorry}}
    sorry: {type: message, text: "{{ error.message }}"}
  script:
    - said: ["The part is a whole number from 1, not `last`."]
