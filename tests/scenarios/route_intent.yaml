takes the exit of the intent that was found:
  steps: &routed
    route:
      type: route_intent
      intents: [{name: hours, examples: [When do you open]}, {name: refund, examples: [Money back]}]
      save_as: found
      next: {refund: refund, other: other}
    refund: {type: message, text: "Refund at {{ found.score }}"}
    other: {type: message, text: Something else}
  script:
    - start: I want my money back
      effects: [{kind: intent, text: I want my money back, step: route, repeatable: true}]
    - result: {intent: refund, score: 0.8, scores: {}}
      said: [Refund at 0.8]

takes other when nothing is close:
  steps: *routed
  script:
    - start: Sing a song
    - result: {intent: other, score: 0.1, scores: {}}
      said: [Something else]

takes other at once when there is no text:
  steps: *routed
  script:
    - said: [Something else]
      effects: []
