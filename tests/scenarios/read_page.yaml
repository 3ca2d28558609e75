keeps a value one part of the address, and cites the page:
  variables: {topic: a/b?c}
  steps:
    read: {type: read_page, url: "https://wiki.example/{{ topic }}", next: say}
    say: {type: message, text: Read.}
  script:
    - effects: [{kind: page, url: "https://wiki.example/a%2Fb%3Fc", repeatable: true}]
    - result: {title: Wiki, url: "https://wiki.example/a", text: "## A\n\nWords.", truncated: false}
      messages: [{sources: [{title: Wiki, url: "https://wiki.example/a", excerpt: A Words.}]}]
