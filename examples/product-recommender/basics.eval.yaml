format: 1
flow: ../product-recommender.yaml
cases:
  - name: Recommends from the catalogue
    turns: [A coffee maker for camping under 50 euros]
    checks:
      - {type: call_count, expected: {search_catalogue: ">= 1"}}
      - {type: contains, expected: BR-130}
      - {type: faithfulness}
  - name: Notes the choice
    turns: [A coffee maker for camping under 50 euros, "I will take the Trailpress, and that is all."]
    checks:
      - {type: goal_reached}
      - {type: variable, name: choice.codes, expected: [BR-130]}
