format: 1
flow: ../sales-analyst.yaml
cases:
  - name: Takes facts from the datasheet
    turns: ["Which is our lightest kayak, and what does it weigh?"]
    checks:
      - {type: call_order, expected: [search_datasheet]}
      - {type: contains, expected: [Teal Fold, 11 kg]}
  - name: Takes figures from the database
    turns: ["How many customers do we have?"]
    checks:
      - {type: call_order, expected: [query_database]}
      - {type: judge_trajectory, criteria: The figure in the answer comes from a query's result.}
  - name: Draws a chart
    turns: [Chart revenue by region]
    checks:
      - type: custom
        source: any("show_chart" in str(call["arguments"]) and not call["failed"] for call in calls)
