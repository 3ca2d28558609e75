says its text and goes on:
  variables: {shop: Ferro & Figli}
  steps:
    hello: {type: message, text: "Welcome to {{ shop }}.", next: again}
    again: {type: message, text: "You wrote: {{ message }}"}
  script:
    - start: "{{ shop }}"
      said: [Welcome to Ferro & Figli., "You wrote: {{ shop }}"]
      path: [hello, again]
      outcome: ended

offers quick replies, and a list stands for its items:
  variables: {sizes: [S, 0, null]}
  steps:
    pick: {type: message, text: Which size?, quick_replies: ["{{ sizes }}", Other]}
  script:
    - messages: [{text: "Which size?", quick_replies: [S, "0", Other]}]

says nothing when its text comes out blank:
  steps:
    maybe: {type: message, text: "{% if false %}Hi{% endif %} "}
  script:
    - {said: [], history: [], outcome: ended}

fails on an undefined name:
  steps:
    hello: {type: message, text: "Hello {{ guest }}"}
  script:
    - said: []
      outcome: failed
      error: {kind: template, step: hello, message: "…guest…"}
