sends its URL, and goes on with what is posted:
  steps: &paying
    wait: {type: wait_for_event, timeout: 60, save_as: paid, next: {send_url: post, received: thanks, timeout: late}}
    post: {type: http_request, method: POST, url: "https://pay.example/", json: {callback: "{{ event_url }}"}}
    thanks: {type: message, text: "Got {{ paid.amount }}."}
    late: {type: message, text: Not paid.}
  script:
    - &made {result: {token: T, url: "https://us.example/T"}, variables: {event_url: "https://us.example/T"}}
    - &sent {result: {status: 200, body: null}}
    - {act: {action: notify, values: {amount: 5}}, said: [Got 5.], closed: [received]}

keeps an event that comes while its URL is being sent:
  steps: *paying
  script:
    - *made
    - {act: {action: notify, values: {amount: 5}}, said: []}
    - {<<: *sent, said: [Got 5.]}

gives up in time:
  steps: *paying
  script: [*made, *sent, {after: 60, said: [Not paid.], closed: [expired]}]

does not wait when its URL could not be sent:
  steps: *paying
  script: [*made, {result: {status: 500, body: null}, outcome: failed, closed: [cancelled]}]
