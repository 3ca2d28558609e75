format: 1
key: wait-for-event
name: Test flow
start: wait
steps:
  wait:
    type: wait_for_event
    timeout: 60
    save_as: paid
    next:
      send_url: post
      received: thanks
      timeout: late
  post:
    type: http_request
    method: POST
    url: https://pay.example/
    json:
      callback: '{{ event_url }}'
  thanks:
    type: message
    text: Got {{ paid.amount }}.
  late:
    type: message
    text: Not paid.
