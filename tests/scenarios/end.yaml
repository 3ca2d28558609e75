ends the conversation, which then ignores every input:
  steps:
    stop: {type: end, outputs: {total: "{{ 2 + 3 }}"}}
  script:
    - {events: [{type: ended, outputs: {total: 5}}], outcome: ended}
    - {user: "Hello?", events: [{type: ignored}], path: []}

in a handler, ends the flow and cancels the other calls:
  agent: {parallel_calls: true, handlers: {slow: pause, hang_up: stop}}
  steps:
    pause: {type: wait, seconds: 60}
    stop: {type: end}
  script:
    - start: Bye
    - {model: [slow: {}, hang_up: {}], effects: [], outcome: ended}
    - {after: 60, path: []}
