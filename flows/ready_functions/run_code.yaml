label: Run code
description: The model analyses query results and attached files in Python, and makes tables, charts and downloads.
icon: chart-bar
function:
  name: run_code
  description: |
    Run Python to calculate, analyse data, or give the user a table, chart or file. You get the last expression and what is printed. Nothing is kept between runs.
    It is a subset of Python: no pandas, numpy, matplotlib, io, operator, open(), network, yield or del. You can import math, statistics, decimal, datetime, collections, itertools, functools, re, json, csv and random.
    Already defined:
    - files: the conversation's files by name. A CSV or XLSX file is a list of dicts, with numbers as numbers, dates as ISO text and empty cells as None; with several sheets, each is files["book.xlsx/Sheet"]. JSON and XML are dicts and lists. Run list(files) to see their columns.
    - latest_calls["function_name"]["result"]: the latest result of another function.
    - show_table(rows, title): rows is a list of dicts.
    - show_chart(spec): a Vega-Lite dict with "data": {"values": rows}.
    - save_file(name, content): a download. Give rows for .csv or .xlsx ({sheet: rows} for several sheets), or a chart's spec for .png.
    The user sees these at once: do not repeat them or link to them.
  parameters:
    - {name: code, type: string, required: true, description: The Python to run.}
start: interpret
steps:
  interpret:
    type: interpreter
    source: "{{ args.code }}"
    inputs: {latest_calls: "{{ calls }}"}
