format: 1
key: route-intent
name: Test flow
start: route
steps:
  route:
    type: route_intent
    intents:
      - name: hours
        examples:
          - When do you open
      - name: refund
        examples:
          - Money back
    save_as: found
    next:
      refund: refund
      other: other
  refund:
    type: message
    text: Refund at {{ found.score }}
  other:
    type: message
    text: Something else
