saves the response, and may repeat a read:
  variables: {id: a/b}
  steps:
    get: {type: http_request, url: "https://api.example.com/orders/{{ id }}", save_as: order}
  script:
    - effects: [{kind: http, method: GET, url: "https://api.example.com/orders/a%2Fb", repeatable: true}]
    - result: {status: 200, body: {total: 5}}
      variables: {order: {status: 200, body: {total: 5}}}
      outcome: ended

takes its failure exit for a status that is not 2xx:
  steps:
    post: {type: http_request, method: post, url: "https://api.example.com", save_as: got, next: {failure: sorry}}
    sorry: {type: message, text: "{{ got.status }} {{ error.kind }}: {{ error.message }}"}
  script:
    - effects: [{method: POST, repeatable: false}]
    - result: {status: 409, body: Full}
      said: ["409 http_status: The server answered 409 Conflict: Full"]

drops what was not given, and keeps zero, false and empty text:
  agent:
    functions:
      - name: find
        parameters: [{name: count, type: integer}, {name: open, type: boolean}, {name: word}, {name: absent}]
    handlers: {find: post}
  steps:
    post:
      type: http_request
      method: POST
      url: https://api.example.com
      query: &all {count: "{{ args.count }}", open: "{{ args.open }}", word: "{{ args.word }}", absent: "{{ args.absent }}"}
      headers: *all
      json: *all
  script:
    - start: Look
    - model: [find: {count: 0, open: false, word: ""}]
      effects:
        - query: [[count, "0"], [open, "false"], [word, ""]]
          headers: {count: "0", open: "false", word: ""}
          body: {count: 0, open: false, word: ""}
