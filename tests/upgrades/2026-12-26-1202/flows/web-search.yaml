format: 1
key: web-search
name: Test flow
start: search
steps:
  search:
    type: web_search
    query: '{{ topic }}'
    save_as: found
    next: say
  say:
    type: message
    text: '{{ found.results[0].title }}'
variables:
  topic: " night\ntrains "
