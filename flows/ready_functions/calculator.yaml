label: Calculator
description: Exact arithmetic, which models get wrong when they do it themselves.
icon: calculator
function:
  name: calculate
  description: Works out a mathematical expression. Use it for any arithmetic, in place of doing it yourself.
  parameters:
    - name: expression
      type: string
      required: true
      description: >-
        In Python's notation, with no units or thousands separators, such as `round(1250 * 1.04 ** 3, 2)`.
        It can use sqrt, log, exp, sin, factorial, pi and the rest of the math module.
start: calculate
steps:
  calculate:
    type: code
    label: Calculate
    source: |
      import math
      from math import *

      # Like all code, this runs in the sandbox, with no files or network and a limit on time and memory.
      expression = args["expression"].strip()
      for sign, operator in {"^": "**", "×": "*", "÷": "/", "−": "-"}.items():
          expression = expression.replace(sign, operator)
      answer = eval(expression)
      if not isinstance(answer, (int, float)) or answer != answer or abs(answer) == inf:
          raise ValueError("the answer is not one finite number; write 1000.5, with no comma")
      {"result": float(f"{answer:.15g}") if isinstance(answer, float) else answer}
