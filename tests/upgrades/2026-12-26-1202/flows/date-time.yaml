format: 1
key: date-time
name: Test flow
start: zone
steps:
  zone:
    type: date_time
    timezone: Rome
    next:
      failure: one
  one:
    type: message
    text: '{{ error.message }}'
    next: amount
  amount:
    type: date_time
    add: 1.5 days
    next:
      failure: two
  two:
    type: message
    text: '{{ error.message }}'
    next: far
  far:
    type: date_time
    add: 99999 years
    next:
      failure: three
  three:
    type: message
    text: '{{ error.message }}'
