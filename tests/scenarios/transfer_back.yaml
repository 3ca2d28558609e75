goes on from the Transfer's exit:
  steps:
    pass: {type: transfer, save_as: told, next: {agent: clerk, back: thanks}}
    clerk: {type: agent, functions: [{name: back}, {name: slow}], parallel_calls: true, next: serve}
    serve: {type: run_agent, agent: clerk, next: {functions: tools}}
    tools: {type: functions_call, next: {back: back, slow: slow}}
    slow: {type: wait, seconds: 60}
    back: {type: transfer_back, summary: All done}
    thanks: {type: message, text: "{{ told.summary }}"}
  script:
    - {model: [slow: {}, back: {}], results: [{ok: true}, {error: …cancelled…}], said: [All done], outcome: ended}

tells an agent that nobody transferred to it:
  agent: {handlers: {back: back}}
  steps:
    back: {type: transfer_back}
  script:
    - start: Hi
    - {model: [back: {}], results: [{error: Nobody transferred…}]}
