format: 1
key: customer-support
name: Customer support
description: An agent answers from a help centre and hands the chat to an operator when it cannot. A guard keeps card numbers from it.
start: welcome
steps:
  welcome:
    type: message
    text: Hello, this is **Wrenfield Broadband**. What can I help you with?
    quick_replies: [My router shows a red light, I was billed twice]
    next: helper
  helper:
    type: agent
    label: Support agent
    instructions: |
      You are the support agent of Wrenfield Broadband. Search the help centre before you answer, and answer briefly
      from what it says alone. Hand off to a colleague when the customer asks for a person, when the help centre says
      that a colleague is needed, or when it has no answer.
      If a colleague gives the chat back, go on from their note and the transcript, and do not repeat their words.
    functions:
      - name: search_help
        description: Find passages in the help centre.
        parameters:
          - {name: question, required: true, description: A full question that makes sense without the conversation.}
      - name: hand_off
        description: Pass the chat to a human colleague.
        parameters:
          - {name: summary, required: true, description: What the customer wants and what has been tried.}
    next: run
  run:
    type: run_agent
    agent: helper
    next: {conversation: talk, functions: calls, on_message: find_cards}
  talk: {type: conversation}
  calls: {type: functions_call, next: {search_help: search_help, hand_off: hand_off}}
  search_help: {type: function_handler, next: search}
  search:
    type: search_knowledge
    label: Search the help centre
    knowledge: sample-customer-support
    query: "{{ args.question }}"
    max_passages: 2
  hand_off: {type: function_handler, next: colleague}
  colleague:
    type: handoff
    label: Pass to a colleague
    summary: "{{ args.summary }}"
    timeout: 300
    next: {closed: bye, unanswered: ask_email}
  bye:
    type: message
    text: This chat is closed. Thank you for contacting Wrenfield.
    next: finish
  finish: {type: end}
  ask_email:
    type: ask
    text: Nobody is free just now. At which email address can we reach you?
    answer: email
    save_as: email
    next: {out: noted, gave_up: not_noted}
  noted:
    type: return_result
    label: Address noted
    value: Nobody was free. The customer can be reached at {{ email }}.
  not_noted:
    type: return_result
    label: No address
    value: Nobody was free, and the customer left no address. Suggest trying again later.
  find_cards:
    type: code
    label: Find card numbers
    source: |
      import re
      re.sub(r"\b\d(?:[ -]?\d){12,18}\b", "[card number]", guard["value"])
    save_as: without_cards
    next: hide_cards
  hide_cards:
    type: guard_change
    label: Hide them from the agent
    value: "{{ without_cards }}"
layout:
  welcome: [0, 0]
  helper: [0, 170]
  run: [0, 340]
  talk: [320, 100]
  calls: [320, 240]
  search_help: [640, 60]
  search: [930, 60]
  hand_off: [640, 260]
  colleague: [930, 260]
  bye: [1240, 260]
  finish: [1530, 260]
  ask_email: [1240, 420]
  noted: [1530, 420]
  not_noted: [1530, 550]
  find_cards: [320, 500]
  hide_cards: [640, 500]
