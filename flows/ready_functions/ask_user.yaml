label: Ask the user
description: Lets a specialist put a question to the user, and wait for the answer.
icon: message-question
function:
  name: ask_user
  description: Ask the user something that only they know. Gives their answer.
  parameters:
    - {name: question, required: true, description: A whole question that makes sense by itself.}
start: ask
steps:
  ask: {type: ask, text: "{{ args.question }}"}
