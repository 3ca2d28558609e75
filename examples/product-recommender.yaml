format: 1
key: product-recommender
name: Product recommender
description: An agent finds out what a customer needs, searches a catalogue and a buying guide, and cites what it recommends.
start: welcome
variables:
  shop: Copperfinch Coffee
steps:
  welcome:
    type: message
    text: Welcome to **{{ shop }}**. How do you like your coffee, and where do you make it?
    quick_replies: [Something for camping under 50 euros, Cappuccino in a small kitchen]
    next: adviser
  adviser:
    type: agent
    label: Adviser
    instructions: |
      You advise the customers of {{ shop }}, which sells coffee equipment and beans.
      If the need is unclear, ask one short question. Then search, and recommend at most three products,
      each with its name, code, price and why it fits. Keep to the customer's budget, and say if something is out of stock.
      Recommend only what a search has found. If nothing fits, say so.
      Your goal is achieved when the customer has chosen.
    functions:
      - name: search_catalogue
        description: Find products, buying advice, and the terms of delivery and returns.
        parameters:
          - {name: query, required: true, description: "One need in plain words, or a product's name or code."}
    next: run
  run:
    type: run_agent
    agent: adviser
    next: {conversation: talk, functions: calls, goal_achieved: chosen}
  talk: {type: conversation}
  calls: {type: functions_call, next: {search_catalogue: search_catalogue}}
  search_catalogue: {type: function_handler, next: search}
  search:
    type: search_knowledge
    label: Search the catalogue
    knowledge: sample-product-recommender
    query: "{{ args.query }}"
  chosen:
    type: goal_achieved
    outputs:
      - {name: codes, type: list, items: string, required: true, description: The codes of the chosen products.}
    save_as: choice
    next: bye
  bye:
    type: message
    text: "A good choice. Quote **{{ choice.codes | join(', ') }}** when you order."
layout:
  welcome: [0, 0]
  adviser: [0, 170]
  run: [0, 340]
  talk: [320, 170]
  calls: [320, 320]
  search_catalogue: [640, 320]
  search: [940, 320]
  chosen: [320, 470]
  bye: [640, 470]
