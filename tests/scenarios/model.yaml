classifies, and a condition reads the confidence:
  steps:
    sort: {type: model, task: classify, categories: [{name: praise}, {name: complaint}], save_as: kind, next: sure}
    sure: {type: condition, cases: [{name: sure, when: kind.confidence > 0.8}], next: {else: doubt}}
    doubt: {type: message, text: "Perhaps {{ kind.category }}"}
  script:
    - start: Well, it arrived.
      effects: [{kind: model, history: null, messages: [{role: user, text: "Well, it arrived."}], functions: [answer]}]
    - model: [answer: {category: complaint, confidence: 0.55}]
      said: [Perhaps complaint]

sends a wrong answer back, and reads what was left out as none:
  steps: &extracting
    find:
      type: model
      task: extract
      attempts: 2
      fields: [{name: day, type: date, required: true}, {name: guests, type: integer}, {name: note}]
      save_as: wish
      next: {failure: sorry}
    sorry: {type: message, text: "{{ error.kind }}: {{ error.message }}"}
  script:
    - start: Two of us on 5 March
    - model: [answer: {day: 5 March, confidence: 1}]
      events: [{type: log, level: warning, text: "…day: '5 March' is not a real date…"}]
      outcome: running
    - model: [answer: {day: 2027-03-05, guests: "2", confidence: 0.9}]
      variables: {wish: {day: 2027-03-05, guests: 2, note: null, confidence: 0.9}}

gives up after its attempts:
  steps: *extracting
  script:
    - start: Some day
    - model: I cannot tell.
      said: []
    - model: [answer: {day: 2027-03-05, confidence: 90}]
      said: ["bad_answer: …in 2 attempts…confidence: 90 is greater than the maximum of 1."]

takes JSON that was written out:
  steps: *extracting
  script:
    - start: 5 March
    - model: "Here it is:\n```json\n{\"day\": \"2027-03-05\", \"confidence\": 0.7}\n```"
      variables: {wish: {day: 2027-03-05, guests: null, note: null, confidence: 0.7}}

takes its failure exit when the model fails:
  steps: *extracting
  script:
    - fail: {kind: model, message: It is away.}
      said: ["model: It is away."]

takes plain words as the text to write, with a confidence that counts as low:
  steps:
    draft: {type: model, instructions: Write a greeting., save_as: note, next: sure}
    sure: {type: condition, cases: [{name: sure, when: note.confidence > 0.8}], next: {else: doubt}}
    doubt: {type: message, text: "Check: {{ note.text }}"}
  script:
    - model: Good morning, {name}.
      said: ["Check: Good morning, {name}."]
