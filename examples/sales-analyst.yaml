format: 1
key: sales-analyst
name: Sales analyst
description: An agent answers from a sales database and a product datasheet, draws charts and makes spreadsheets.
start: schema
steps:
  schema:
    type: describe_database
    label: Read the schema
    integration: sample-sales
    save_as: database_schema
    next: welcome
  welcome:
    type: message
    text: >-
      I analyse the sales of **Quillmere Paddle Co.**, an invented kayak maker. Ask for a figure, a chart or a
      spreadsheet, or attach a file of your own.
    quick_replies:
      - Chart revenue by region
      - How does our lightest kayak sell?
      - Monthly revenue in 2025, as a spreadsheet
    next: analyst
  analyst:
    type: agent
    label: Analyst
    instructions: |
      You are the sales analyst of Quillmere Paddle Co. Answer briefly, and say which period a figure covers.
      Take every figure from the database, and every product fact from the datasheet. Never guess either.
      Use query_database for a few figures, and run_code for a table, a chart, a download or an attached file.
      When a call fails, mend it and try again.

      {{ database_schema }}
    functions:
      - name: query_database
        description: >-
          Run one SELECT on the sales database. Filter, group and sort in SQL: only the first 30 rows come back.
        parameters:
          - {name: sql, type: string, required: true, description: One SQLite statement.}
      - name: search_datasheet
        description: Search the product datasheet for sizes, weights, materials, warranties and trade terms.
        parameters:
          - {name: query, type: string, required: true, description: What to look for.}
      - name: run_code
        description: |
          Run Python to calculate, analyse data, or give the user a table, chart or file. You get the last expression and what is printed. Nothing is kept between runs.
          It is a subset of Python: no pandas, numpy, matplotlib, io, operator, open(), network, yield or del. You can import math, statistics, decimal, datetime, collections, itertools, functools, re, json, csv and random.
          Already defined:
          - files: the conversation's files by name. A CSV or XLSX file is a list of dicts, with numbers as numbers, dates as ISO text and empty cells as None; with several sheets, each is files["book.xlsx/Sheet"]. JSON and XML are dicts and lists. Run list(files) to see their columns.
          - query(sql): every row of a SELECT on the sales database, as a list of dicts.
          - show_table(rows, title): rows is a list of dicts.
          - show_chart(spec): a Vega-Lite dict with "data": {"values": rows}.
          - save_file(name, content): a download. Give rows for .csv or .xlsx ({sheet: rows} for several sheets), or a chart's spec for .png.
          The user sees these at once: do not repeat them or link to them.
        parameters:
          - {name: code, type: string, required: true, description: The Python to run.}
    next: run
  run:
    type: run_agent
    agent: analyst
    next: {conversation: talk, functions: calls}
  talk: {type: conversation}
  calls:
    type: functions_call
    next: {query_database: query_database, search_datasheet: search_datasheet, run_code: run_code}
  query_database: {type: function_handler, next: query}
  query:
    type: sql_query
    integration: sample-sales
    query: "{{ args.sql }}"
  search_datasheet: {type: function_handler, next: search}
  search:
    type: search_knowledge
    knowledge: sample-sales-analyst
    query: "{{ args.query }}"
    max_passages: 3
  run_code: {type: function_handler, next: interpret}
  interpret:
    type: interpreter
    source: "{{ args.code }}"
    integration: sample-sales
layout:
  schema: [0, 0]
  welcome: [0, 170]
  analyst: [0, 340]
  run: [0, 520]
  talk: [320, 170]
  calls: [320, 340]
  query_database: [640, 170]
  query: [940, 170]
  search_datasheet: [640, 340]
  search: [940, 340]
  run_code: [640, 510]
  interpret: [940, 510]
