goes on when its time is up, and not for a message:
  steps: &steps
    pause: {type: wait, seconds: "{{ delay }}", next: later}
    later: {type: message, text: "{{ now }}"}
  script:
    - {start: {variables: {delay: "3600"}}, outcome: waiting}
    - {user: Hurry, said: []}
    - {after: 3599, said: []}
    - {after: 1, said: ["2027-03-01T13:00:00+00:00"], outcome: ended}

fails on what is not a duration:
  steps: *steps
  script:
    - {start: {variables: {delay: soon}}, error: {kind: not_a_duration, message: "…soon…"}}
