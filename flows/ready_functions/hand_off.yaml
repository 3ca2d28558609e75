label: Hand off to a person
description: Puts the chat in the inbox, with a summary that the agent writes.
icon: headset
function:
  name: hand_off
  description: Pass the chat to a human colleague, when the user asks for one or you cannot help.
  parameters:
    - {name: summary, type: string, required: true, description: What the user wants and what has been tried.}
start: hand_off
steps:
  hand_off: {type: handoff, summary: "{{ args.summary }}", timeout: 600}
