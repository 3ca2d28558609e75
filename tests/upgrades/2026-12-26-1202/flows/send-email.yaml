format: 1
key: send-email
name: Test flow
start: send
steps:
  send:
    type: send_email
    integration: mail
    to: '{{ guest }}, boss@example.com'
    subject: Your quote
    body: Attached.
    attachments: '{{ quote }}'
    save_as: sent
variables:
  guest: Ann <ann@example.com>
  quote:
    id: f1
    name: quote.pdf
