format: 1
flow: refunds-2
needs:
  - resource: integration
    name: default
    kind: model
  - resource: integration
    name: sample-payments
    kind: mcp
  - resource: knowledge
    name: sample-refunds
