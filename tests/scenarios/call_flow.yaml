gives a subflow its own variables, and takes its outputs:
  variables: {mine: 1}
  steps:
    call: {type: call_flow, flow: double, inputs: {n: "{{ mine + 1 }}"}, save_as: got}
  flows:
    double:
      variables: {n: 0, factor: 2}
      steps:
        work: {type: set, values: {saw: "{{ mine is defined }}", mine: 9}, next: back}
        back: {type: end, outputs: {n: "{{ n * factor }}", saw: "{{ saw }}", text: "{{ message }}"}}
  script:
    - {start: Hi, variables: {mine: 1, got: {n: 4, saw: false, text: Hi}}, outcome: ended}

waits two subflows deep inside a handler, and repeats nothing:
  agent: {handlers: {verify: call}}
  steps:
    call: {type: call_flow, flow: outer}
  flows:
    outer:
      steps:
        intro: {type: message, text: Checking., next: deeper}
        deeper: {type: call_flow, flow: inner, save_as: inner, next: back}
        back: {type: end, outputs: {pin: "{{ inner.pin }}", saw_args: "{{ args is defined }}"}}
    inner:
      steps:
        pin: {type: ask, text: PIN?, save_as: pin, next: out}
        out: {type: end, outputs: {pin: "{{ pin }}"}}
  script:
    - start: Let me in
    - {model: [verify: {}], said: [Checking., "PIN?"], outcome: waiting}
    - {user: "0042", path: [out, back], results: [{pin: "0042", saw_args: false}]}

passes a failure up to the nearest connected exit:
  steps:
    call: {type: call_flow, flow: middle, next: {failure: sorry}}
    sorry: {type: message, text: "{{ error.kind }}"}
  flows:
    middle: {steps: {deeper: {type: call_flow, flow: broken}}}
    broken: {steps: {loop: {type: for_each, items: 1}}}
  script:
    - {said: [not_a_list], outcome: ended, error: null}

comes back when the subflow's agent reaches its goal:
  steps:
    call: {type: call_flow, flow: helper, save_as: got, next: bye}
    bye: {type: message, text: Back.}
  flows:
    helper: {agent: {exits: {goal_achieved: done}}, steps: {done: {type: goal_achieved}}}
  script:
    - {start: Help, told: ["user: Help"]}
    - {model: [goal_achieved: {summary: Helped}], said: [Back.], variables: {got: {}}}

refuses to nest without end:
  steps:
    again: {type: call_flow, flow: main}
  script:
    - {outcome: failed, error: {kind: limit, message: "…16 deep."}}

takes a variable back under another name, even from a subflow that fails:
  steps:
    call: {type: call_flow, flow: part, returns: {total: sum}, next: {failure: say}}
    say: {type: message, text: "{{ total }}"}
  flows:
    part:
      steps:
        keep: {type: set, values: {sum: 3}, next: fail}
        fail: {type: message, text: "{{ missing }}"}
  script:
    - {start: Hello, said: ["3"]}
