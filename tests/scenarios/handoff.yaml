gives the agent what was said, in a handler's result:
  agent: {handlers: {human: pass}}
  steps: &passing {pass: {type: handoff, summary: "{{ args.why }}", timeout: 60, notice: One moment.}}
  script:
    - start: A person, please
    - {model: [human: {why: Lost parcel}], said: [One moment.], tasks: [{kind: handoff, details: Lost parcel}]}
    - act: take
    - {after: 600, closed: []}
    - {act: {action: say, text: Which parcel?}, messages: [{role: operator, name: ada, text: "Which parcel?"}]}
    - {user: P7, effects: []}
    - act: {action: give_back, text: Resent}
      closed: [returned]
      results:
        - outcome: returned
          operator: ada
          note: Resent
          transcript: [{from: operator, text: "Which parcel?"}, {from: user, text: P7}]

gives the agent what was said, in its history:
  agent: {exits: {switch_intent: pass}}
  steps: {pass: {type: handoff, notice: "", next: run}}
  script:
    - start: A person
    - model: [switch_intent: {intent: other}]
    - act: take
    - act: {action: say, text: Fixed.}
    - user: And the invoice?
    - act: give_back
      told: ["user: A person", …, …, "assistant: [A human colleague wrote:] Fixed.", "user: And the invoice?"]

ends the flow when it is closed:
  agent: {handlers: {human: pass}}
  steps: *passing
  script:
    - start: Hello
    - model: [human: {why: Angry}]
    - {act: close, closed: [closed], outcome: ended, effects: []}

gives up when nobody takes it, however much the user writes:
  steps: {pass: {type: handoff, timeout: 60, next: {unanswered: sorry}}, sorry: {type: message, text: Nobody is in.}}
  script:
    - act: take
    - after: 100
    - act: release
    - after: 40
    - {user: Hello?, said: []}
    - {after: 20, said: [Nobody is in.], closed: [unanswered]}
