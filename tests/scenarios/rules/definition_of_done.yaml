sends the agent back with reasons, until the reviewer agrees:
  agent: &agent
    done_when: It names a source.
    reviewer: strict
    max_send_backs: 1
    handlers: {look: seen}
    exits: &exits {goal_achieved: done}
  steps: &steps
    seen: {type: return_result, value: Page 4}
    done: {type: goal_achieved, save_as: goal}
  script:
    - {start: Research, effects: [{system: …only if this holds… It names a source.}]}
    - model: &claim [goal_achieved: {summary: It is 40}]
      effects: [{integration: strict, as_transcript: true, functions: [review], system: …It names a source.…}]
    - model: &refusal [review: {done: false, reasons: No source.}]
      events: [{type: goal_reviewed, outcome: sent_back, reasons: No source.}]
      history: ["tool: …not done: No source.…"]
    - model: [goal_achieved: {summary: "40, page 4"}, look: {}]
      effects: [{messages: [{role: user, text: "…Page 4…The claim…40, page 4…"}]}]
    - {model: [review: {done: true, reasons: Fine.}], variables: {goal: {summary: "40, page 4"}}, outcome: ended}

takes the error exit after the last time, even if the user spoke in between:
  agent: {<<: *agent, exits: {<<: *exits, error: sorry}}
  steps: {<<: *steps, sorry: {type: message, text: "{{ error.kind }}: {{ error.message }}"}}
  script:
    - start: Research
    - model: *claim
    - model: *refusal
    - model: Do you have a source?
    - user: "No"
    - model: *claim
    - {model: *refusal, said: ["not_done: …No source."], events: [{type: goal_reviewed, outcome: not_done}]}

accepts it with the reasons, when the author prefers:
  agent: {<<: *agent, max_send_backs: 0, if_not_done: accept}
  steps: *steps
  script:
    - start: Research
    - model: *claim
    - {model: *refusal, variables: {goal: {summary: It is 40, unmet: No source.}}, outcome: ended}

accepts nothing that could not be reviewed:
  agent: {<<: *agent, if_not_done: accept}
  steps: *steps
  script:
    - start: Research
    - model: *claim
    - {fail: {kind: model, message: Overloaded}, results: [{error: The goal could not be reviewed. Overloaded}]}
    - model: *claim
    - model: Looks good.
    - model: Really.
    - {model: Trust me., error: {kind: not_done, message: …no usable answer…}, outcome: waiting}

holds for a specialist that answers in plain words:
  agent: {handlers: {research: give}}
  steps:
    give: {type: delegate, task: Find it, next: {agent: expert}}
    expert: {type: agent, label: Expert, done_when: It names a source., max_send_backs: 0, next: work}
    work: {type: run_agent, agent: expert, next: {goal_achieved: done}}
    done: {type: goal_achieved}
  script:
    - start: Research
    - model: [research: {}]
    - {model: It is 40, results: [], effects: [{step: work, as_transcript: false}]}
    - model: *claim
    - {model: *refusal, history: ["tool: …Expert did not finish.…No source.…"]}

is cancelled by Stop:
  agent: *agent
  steps: *steps
  script:
    - start: Research
    - model: *claim
    - {stop: true, history: ["tool: …cancelled…"], outcome: waiting}
