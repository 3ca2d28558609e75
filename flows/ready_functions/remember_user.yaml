label: Remember the user
description: Notes that come back in the same user's later conversations.
icon: user-heart
notes: user
function:
  name: remember
  description: Keep a lasting fact or preference of the user for later conversations. Never keep a password or a card.
  parameters:
    - {name: topic, required: true, description: A few words. A note on the same topic is replaced.}
    - {name: text, required: true, description: "A sentence. To forget it when the user asks, leave this empty."}
start: write
steps:
  write: {type: write_note, kept_for: user, topic: "{{ args.topic }}", text: "{{ args.text }}"}
