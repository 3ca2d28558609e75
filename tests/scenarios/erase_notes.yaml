erases all of a user's notes:
  steps:
    forget: {type: erase_notes, kept_for: user}
  script:
    - effects: [{kind: notes, action: erase, kept_for: user, topic: ""}]
    - {result: {ok: true}, outcome: ended}

erases nothing when the topic comes out empty:
  steps:
    forget: {type: erase_notes, topic: "{{ message }}"}
  script:
    - {effects: [], error: {kind: no_topic}}
