leaves out an argument that was not given, and is not repeated after a crash:
  agent:
    functions: [{name: refund, parameters: [{name: order, required: true}, {name: note}]}]
    handlers: {refund: call}
  steps:
    call: {type: mcp_call, integration: pay, tool: refund, arguments: {id: "{{ args.order }}", note: "{{ args.note }}"}}
  script:
    - start: Refund A7
    - model: [refund: {order: A7}]
      effects: [{kind: mcp, tool: refund, arguments: {id: A7}, repeatable: false}]
    - result: {is_error: true, output: {text: Too late., data: null, files: [], links: []}}
      results: [{error: "`refund` failed: Too late."}]

asks for each field until it fits:
  timezone: Europe/Rome
  steps: &call
    call: {type: mcp_call, integration: pay, tool: refund, next: {failure: sorry}}
    sorry: {type: message, text: "{{ error.kind }}"}
  script:
    - result:
        pause:
          way: held
          requests:
            q1:
              message: A few details.
              required: [amount, pickup]
              fields:
                amount: {type: integer, title: Amount, minimum: 0, maximum: 50}
                pickup: {type: string, format: date-time}
                box: {type: string, enum: [Skip, Crate]}
                note: {type: string}
                notify: {type: boolean, default: false}
      messages: [{text: "A few details.\n\n**Amount**", quick_replies: [Decline]}]
    - user: skip
      said: [This one is needed.…]
    - user: "51"
      said: [Please give at most 50.…]
    - user: "0"
      said: ["**pickup**"]
    - user: 2027-03-05 25:00
      said: [Please answer with a date and a time…]
    - user: 2027-03-05 at 7:30 pm
    - user: skip
    - user: Skip
      messages: [{text: "**notify**\n\nIf you skip this: No", quick_replies: ["Yes", "No", Skip, Decline]}]
    - user: Skip
      effects:
        - held: q1
          responses: {q1: {action: accept, content: {amount: 0, pickup: "2027-03-05T19:30:00+01:00", box: Skip, notify: false}}}

takes no answer that was sent before the question:
  steps: *call
  script:
    - user: "yes"
    - result: {pause: {way: retry, state: s1, requests: {sure: {message: Sure?, fields: {}, required: []}}}}
      said: [Sure?]
      outcome: waiting
    - user: "no"
      effects: [{held: null, state: s1, responses: {sure: {action: decline}}}]

fails when the user declines a link that must come first:
  steps: *call
  script:
    - result: {pause: {way: links, requests: {"0": {message: Sign in., url: "https://pay.example/in", host: pay.example}}}}
      messages: [{text: "Sign in.…<https://pay.example/in>", quick_replies: [Done, Decline]}]
    - user: Decline
      said: [declined]
