label: Share notes with the team
description: Notes that last for the conversation, and that other agents can be shown.
icon: note
notes: conversation
function:
  name: share_note
  description: Write down a finding or a decision that you or another agent will need later in this conversation.
  parameters:
    - {name: topic, required: true, description: A few words. A note on the same topic is replaced.}
    - {name: text, required: true, description: A sentence or two. An empty text erases the note.}
start: write
steps:
  write: {type: write_note, topic: "{{ args.topic }}", text: "{{ args.text }}"}
