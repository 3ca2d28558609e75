lists its results under the next reply:
  variables: {topic: " night\ntrains "}
  steps:
    search: {type: web_search, query: "{{ topic }}", save_as: found, next: say}
    say: {type: message, text: "{{ found.results[0].title }}"}
  script:
    - effects: [{kind: web_search, query: night trains, max_results: 5, repeatable: true}]
    - result: {results: [&hit {title: Sleepers, url: "https://rail.example", excerpt: Beds on rails.}]}
      messages: [{text: Sleepers, sources: [*hit]}]

refuses an empty query:
  steps:
    search: {type: web_search, query: "{{ message }}"}
  script:
    - error: {kind: bad_query}
