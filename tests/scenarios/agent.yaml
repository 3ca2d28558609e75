gives the model its instructions and today's date:
  timezone: Pacific/Auckland
  variables: {shop: the bike shop}
  agent: {instructions: "You work at {{ shop }}.", integration: small, handlers: {repair: null}}
  script:
    - start: Hello
      effects:
        - kind: model
          integration: small
          system: "Today is Tuesday, 2027-03-02 (Pacific/Auckland).\n\nYou work at the bike shop."
          functions: [repair]
          repeatable: true

runs the code extension before each model call:
  agent: {code_extension: prompt + "!", handlers: {repair: null}}
  script:
    - start: Hello
      effects: [{kind: code, names: {prompt: "…Help."}}]
    - result: {value: First, printed: ""}
      effects: [{kind: model, system: First}]
    - model: [repair: {}]
      effects: [{kind: code}]
    - result: {value: Second, printed: ""}
      effects: [{kind: model, system: Second}]

refuses an extension that gives no text:
  agent: {code_extension: "42"}
  script:
    - start: Hello
    - result: {value: 42, printed: ""}
      error: {kind: code, message: "…Code Extension…"}
      outcome: waiting

reports instructions that cannot be rendered:
  agent: {instructions: "Serve {{ customer }}."}
  script:
    - start: Hello
      effects: []
      error: {kind: template, message: "…instructions…customer…"}
      outcome: waiting

neither offers nor runs a function that is not available:
  variables: {known: false}
  agent:
    functions: [{name: refund, available_when: known}]
    handlers: {identify: remember, refund: null}
  steps:
    remember: {type: set, values: {known: true}}
  script:
    - start: My money back
      effects: [{functions: [identify]}]
    - model: [refund: {}]
      path: []
      results: [{error: "…not available…"}]
    - model: [identify: {}, refund: {}]
      results: [{ok: true}, {ok: true}]
      effects: [{functions: [identify, refund]}]
