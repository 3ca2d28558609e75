runs several calls in order:
  agent: &two
    handlers: {slow: slow_work, quick: quick_work}
  steps: &work
    slow_work: {type: code, source: "1"}
    quick_work: {type: code, source: "2"}
  script:
    - start: Both
    - {model: [slow: {}, quick: {}], path: [calls, on_slow, slow_work]}
    - {result: {value: 1, printed: ""}, path: [calls, on_quick, quick_work]}

runs them at once, and gives the results in call order:
  agent: {<<: *two, parallel_calls: true}
  steps: *work
  script:
    - start: Both
    - {model: [slow: {}, quick: {}], effects: [{source: "1"}, {source: "2"}]}
    - {result: {value: 2, printed: ""}, to: quick_work, effects: [], history: []}
    - {result: {value: 1, printed: ""}, history: ["tool: 1", "tool: 2"], effects: [{kind: model}]}

keeps each call's arguments apart, and the latest call is the last one made:
  agent: {parallel_calls: true, instructions: "{{ calls.nap.result if calls.nap is defined }}", handlers: {nap: pause}}
  steps:
    pause: {type: wait, seconds: "{{ args.for }}", next: woke}
    woke: {type: return_result, value: "slept {{ args.for }}"}
  script:
    - start: Rest
    - model: [nap: {for: 9}, nap: {for: 1}]
    - {after: 10, history: ["tool: slept 9", "tool: slept 1"], effects: [{system: "…slept 1"}]}

opens one question at a time, and repeats no finished call:
  agent: {parallel_calls: true, handlers: {colour: ask_colour, note: noted, size: ask_size}}
  steps:
    ask_colour: {type: ask, text: Colour?}
    noted: {type: log, text: Noted}
    ask_size: {type: ask, text: Size?, answer: integer, timeout: 60}
  script:
    - start: A frame
    - {model: [colour: {}, note: {}, size: {}], said: ["Colour?"], results: [{ok: true}], outcome: waiting}
    - {after: 600, results: []}
    - {user: Red, said: ["Size?"], path: []}
    - user: "54"
      path: []
      told: ["user: A frame", "assistant: colour() note() size()", "tool: Red", 'tool: {"ok": true}', "tool: 54"]

sends wrong calls back without running a handler:
  agent:
    functions: [{name: rent, parameters: [{name: days, type: integer, required: true}]}]
    handlers: {rent: null}
  script:
    - start: A bike
    - model: [rent: {days: many}, rent: {}, rent: "{days", steal: {}]
      path: []
      results: [{error: "…days…"}, {error: "…days…"}, {error: "…not valid JSON…"}, {error: "…'steal'…rent…"}]
    - model: {calls: [{name: rent, arguments: '{"days": 1}', cut_off: true}]}
      results: [{error: "…cut off…"}]

gives the model a message that came meanwhile after the result:
  agent: {handlers: {slow: pause}}
  steps:
    pause: {type: wait, seconds: 60}
  script:
    - start: Go
    - model: [slow: {}]
    - {user: "Still there?", effects: []}
    - {after: 60, told: ["user: Go", "assistant: slow()", 'tool: {"ok": true}', "user: Still there?"]}

fails outside a call:
  steps:
    stray: {type: functions_call}
  script:
    - error: {kind: no_call}
