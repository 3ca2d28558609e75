waits in each round, and lists each round's last output:
  steps:
    riders: {type: for_each, items: [Ida, Bo], as: rider, save_as: sizes, next: {each: size, done: bye}}
    size: {type: ask, text: "Size for {{ rider }}?", answer: integer}
    bye: {type: message, text: "{{ sizes }}"}
  script:
    - said: ["Size for Ida?"]
    - {user: "52", said: ["Size for Bo?"]}
    - {user: "58", said: ["[52, 58]"], outcome: ended}

nests, and a round may be drawn back to it:
  steps:
    rows: {type: for_each, items: [[1, 2], [], [3]], as: row, next: cells}
    cells: {type: for_each, items: "{{ row }}", next: tell}
    tell: {type: message, text: "{{ item }}", next: cells}
  script:
    - {said: ["1", "2", "3"], outcome: ended}

fails on what is not a list:
  steps:
    loop: {type: for_each, items: abc}
  script:
    - error: {kind: not_a_list, message: "…abc"}
