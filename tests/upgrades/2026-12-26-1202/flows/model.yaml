format: 1
key: model
name: Test flow
start: sort
steps:
  sort:
    type: model
    task: classify
    categories:
      - name: praise
      - name: complaint
    save_as: kind
    next: sure
  sure:
    type: condition
    cases:
      - name: sure
        when: kind.confidence > 0.8
    next:
      else: doubt
  doubt:
    type: message
    text: Perhaps {{ kind.category }}
