is never repeated after a crash:
  variables: {guest: Ann <ann@example.com>, quote: {id: f1, name: quote.pdf}}
  steps:
    send:
      type: send_email
      integration: mail
      to: "{{ guest }}, boss@example.com"
      subject: Your quote
      body: Attached.
      attachments: "{{ quote }}"
      save_as: sent
  script:
    - effects: [{kind: email, to: [[Ann, ann@example.com], ["", boss@example.com]], attachments: [f1], repeatable: false}]
    - result: &sent {message_id: <1@example.com>, accepted: [ann@example.com, boss@example.com], refused: []}
      variables: {sent: *sent}

a value cannot add a recipient:
  steps: &to_message
    send: {type: send_email, integration: mail, to: "{{ message }}", subject: Hi, body: Hi.}
  script:
    - start: ann@example.com, eve@example.com
      error: {kind: bad_address}

a value cannot add a header:
  steps: *to_message
  script:
    - start: "ann@example.com\r\nBcc: eve@example.com"
      error: {kind: bad_address}
