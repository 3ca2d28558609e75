takes the first case that holds:
  steps: &steps
    weigh:
      type: condition
      cases: [{name: heavy, when: kilos > 20}, {name: some, when: "{{ kilos > 0 }}"}]
      next: {heavy: van, some: bike, else: nothing}
    van: {type: end}
    bike: {type: end}
    nothing: {type: end}
  script:
    - {start: {variables: {kilos: 30}}, path: [weigh, van]}

takes else when none does:
  steps: *steps
  script:
    - {start: {variables: {kilos: 0}}, path: [weigh, nothing]}

fails on an undefined name:
  steps: *steps
  script:
    - {path: [weigh], error: {kind: template, message: "…kilos…"}}
