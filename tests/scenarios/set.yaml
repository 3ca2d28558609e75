assigns from top to bottom, and keeps types:
  steps:
    fill:
      type: set
      values: {z: 2, a: "{{ z * 2 }}", text: "{{ a }} wheels", all: ["{{ a }}", {free: "{{ z == 0 }}"}], none_yet: null}
  script:
    - variables: {z: 2, a: 4, text: 4 wheels, all: [4, {free: false}], none_yet: null}

takes a caller's variables over the flow's, and evaluates neither:
  variables: {who: nobody, raw: "{{ 1 + 1 }}"}
  steps:
    fill: {type: set, values: {copy: "{{ who }} {{ raw }}", site: "{{ env.site }}", at: "{{ now }}"}}
  script:
    - start: {variables: {who: "{{ env }}", self: 1}, env: {site: test}}
      variables: {copy: "{{ env }} {{ 1 + 1 }}", site: test, at: "2027-03-01T12:00:00+00:00"}

fails on a value that outgrows the limit:
  limits: {value_characters: 1000}
  variables: {text: ab}
  steps:
    double: {type: set, values: {text: "{{ text }}{{ text }}"}, next: double}
  script:
    - error: {kind: template, message: "…1,000 characters…"}
