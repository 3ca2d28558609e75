format: 1
key: research-team
name: Research team
description: A lead has a researcher and an analyst work at once, and transfers you to an editor. A reviewer checks the research, and an agent checks purchases.
start: welcome
steps:
  welcome:
    type: message
    text: I lead the research team of **Quillmere Paddle Co.**, an invented kayak maker. What shall we look into?
    quick_replies:
      - Should we make more folding kayaks?
      - What does the report on folding kayaks by country say?
    next: lead
  lead:
    type: agent
    label: Lead
    instructions: |
      You lead the research team of Quillmere Paddle Co., a kayak maker. You know no facts yourself.
      Ask the researcher about the market and the analyst about our own sales, both in one reply when you need both.
      Each sees only the task that you write. Then answer briefly, with the sources and a recommendation.
      When the user wants it written up, transfer them to the editor.
    parallel_calls: true
    notes: user
    functions:
      - name: ask_researcher
        description: Have the market researched in the library of reports.
        parameters:
          - {name: task, required: true, description: A whole question that makes sense by itself.}
      - name: ask_analyst
        description: Have our own sales figures looked up.
        parameters:
          - {name: task, required: true, description: A whole question that makes sense by itself.}
      - name: transfer_to_editor
        description: Let the editor write a brief together with the user.
        parameters:
          - {name: reason, required: true, description: What the brief is about.}
      - name: remember
        description: Keep a lasting preference of the user, such as their market or how they like answers.
        parameters:
          - {name: topic, required: true, description: A few words.}
          - {name: text, required: true, description: "A sentence. To forget it, leave this empty."}
    next: run
  run: {type: run_agent, agent: lead, next: {conversation: talk, functions: calls}}
  talk: {type: conversation}
  calls:
    type: functions_call
    next: {ask_researcher: ask_researcher, ask_analyst: ask_analyst, transfer_to_editor: transfer_to_editor, remember: remember}
  remember: {type: function_handler, next: keep}
  keep: {type: write_note, kept_for: user, topic: "{{ args.topic }}", text: "{{ args.text }}"}

  ask_researcher: {type: function_handler, next: to_researcher}
  to_researcher: {type: delegate, task: "{{ args.task }}", next: {agent: researcher}}
  researcher:
    type: agent
    label: Researcher
    instructions: |
      You research the market for kayaks. Search the library, and use nothing else. Share each main finding as a note.
      Buy a report only if the library says that it is for sale and has the answer. If the task is unclear, ask the user.
    notes: conversation
    done_when: Every figure in the answer is in a function's result, and the answer names the report that it comes from.
    if_not_done: accept
    functions:
      - name: search_library
        description: Find passages in the library of market reports.
        parameters:
          - {name: query, required: true, description: A full question.}
      - name: buy_report
        description: Buy a report that the library lists for sale, and read it.
        parameters:
          - {name: title, required: true, choices: [Folding kayaks by country, Paddle sports to 2030]}
        requires_approval: true
        approval:
          title: Buy “{{ args.title }}”
          by: agent
          agent: controller
          agent_may: decide
          # The dear one is always a person's decision, whatever any model says.
          agent_when: args.title == "Folding kayaks by country"
      - name: share_note
        description: Write down a finding for the rest of the team.
        parameters:
          - {name: topic, required: true, description: A few words.}
          - {name: text, required: true, description: "The finding, with its source."}
      - name: ask_user
        description: Ask the user something that only they know.
        parameters:
          - {name: question, required: true}
    next: research
  research: {type: run_agent, agent: researcher, next: {functions: research_calls, goal_achieved: researched}}
  researched: {type: goal_achieved}
  research_calls:
    type: functions_call
    next: {search_library: search_library, buy_report: buy_report, share_note: share_note, ask_user: ask_user}
  search_library: {type: function_handler, next: search}
  search: {type: search_knowledge, knowledge: sample-research-team, query: "{{ args.query }}", max_passages: 2}
  buy_report: {type: function_handler, next: report}
  report:
    type: return_result
    label: The sample report
    value: >-
      {{ args.title }}: {% if "country" in args.title %}Germany bought 14,000 folding kayaks in 2025, France 9,000
      and Sweden 5,000.{% else %}Folding kayaks should grow by 9% a year until 2030, and sea kayaks stay level.{% endif %}
  share_note: {type: function_handler, next: share}
  share: {type: write_note, topic: "{{ args.topic }}", text: "{{ args.text }}"}
  ask_user: {type: function_handler, next: ask}
  ask: {type: ask, text: "{{ args.question }}"}

  controller:
    type: agent
    label: Controller
    instructions: |
      You check the research team's purchases. Approve a report that answers what the user asked, and reject one that
      does not. "Folding kayaks by country" costs 150 euros, and "Paddle sports to 2030" costs 900.
    next: control
  control: {type: run_agent, agent: controller}

  ask_analyst: {type: function_handler, next: to_analyst}
  to_analyst: {type: delegate, task: "{{ args.task }}", next: {agent: schema}}
  schema: {type: describe_database, label: Read the schema, integration: sample-sales, save_as: database_schema, next: analyst}
  analyst:
    type: agent
    label: Analyst
    instructions: |
      You are the sales analyst of Quillmere Paddle Co. Take every figure from the database, and say which period it covers.

      {{ database_schema }}
    functions:
      - name: query_database
        description: "Run one SELECT on the sales database. Filter, group and sort in SQL: only 30 rows come back."
        parameters:
          - {name: sql, required: true, description: One SQLite statement.}
    next: analyse
  analyse: {type: run_agent, agent: analyst, next: {functions: analyst_calls}}
  analyst_calls: {type: functions_call, next: {query_database: query_database}}
  query_database: {type: function_handler, next: query}
  query: {type: sql_query, integration: sample-sales, query: "{{ args.sql }}"}

  transfer_to_editor: {type: function_handler, next: to_editor}
  to_editor: {type: transfer, note: "{{ args.reason }}", next: {agent: editor}}
  editor:
    type: agent
    label: Editor
    instructions: |
      You write a brief of at most 150 words from the conversation and the team's notes, and change it as the user asks.
      Add no fact of your own. Transfer back when the user is content, or wants more research.
    notes: user
    functions:
      - name: transfer_back
        description: Give the conversation back to the lead.
        parameters:
          - {name: summary, required: true, description: "What was done, and what the user wants now."}
    next: edit
  edit: {type: run_agent, agent: editor, next: {functions: editor_calls}}
  editor_calls: {type: functions_call, next: {transfer_back: transfer_back}}
  transfer_back: {type: function_handler, next: back}
  back: {type: transfer_back, summary: "{{ args.summary }}"}
layout:
  welcome: [0, 0]
  lead: [0, 170]
  run: [0, 340]
  talk: [320, 200]
  calls: [320, 340]
  ask_researcher: [640, 0]
  to_researcher: [930, 0]
  researcher: [1220, 0]
  research: [1220, 160]
  research_calls: [1510, 0]
  researched: [1510, 220]
  search_library: [1800, -150]
  search: [2090, -150]
  buy_report: [1800, 30]
  report: [2090, 30]
  controller: [2380, 30]
  control: [2380, 190]
  share_note: [1800, 170]
  share: [2090, 170]
  ask_user: [1800, 340]
  ask: [2090, 340]
  ask_analyst: [640, 400]
  to_analyst: [930, 400]
  schema: [1220, 430]
  analyst: [1220, 600]
  analyse: [1510, 520]
  analyst_calls: [1800, 540]
  query_database: [2090, 540]
  query: [2380, 540]
  transfer_to_editor: [640, 800]
  to_editor: [930, 800]
  editor: [1220, 800]
  edit: [1510, 800]
  editor_calls: [1800, 800]
  transfer_back: [2090, 800]
  back: [2380, 800]
  remember: [640, 1020]
  keep: [930, 1020]
