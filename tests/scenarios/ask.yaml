asks again until the answer fits:
  steps:
    days: {type: ask, text: How many days?, answer: integer, attempts: 1, save_as: days}
  script:
    - said: ["How many days?"]
    - {user: a few, said: ["…whole number…How many days?"]}
    - {user: "2.5", outcome: waiting}
    - {user: 0 days, variables: {days: 0}, outcome: ended}

gives up when that exit is connected:
  steps:
    mail: {type: ask, text: Email?, answer: email, attempts: 2, retry_text: Once more?, next: {gave_up: bye}}
    bye: {type: message, text: Never mind.}
  script:
    - {user: none, said: ["Once more?"]}
    - {user: still none, said: [Never mind.]}

times out:
  steps: &timed
    name: {type: ask, text: Name?, timeout: 60, next: {out: town, timeout: bye}}
    town: {type: ask, text: Town?}
    bye: {type: message, text: Later then.}
  script:
    - {after: 59, said: []}
    - {after: 1, said: [Later then.], outcome: ended}

ignores the timer of a question that was answered:
  steps: *timed
  script:
    - {user: Ida, said: ["Town?"]}
    - {timer: w2, events: [{type: ignored}], said: [], outcome: waiting}

takes messages sent ahead in order, but not the opening text:
  steps:
    pause: {type: wait, seconds: 5, next: name}
    name: {type: ask, text: Name?, save_as: name, next: town}
    town: {type: ask, text: Town?, save_as: town}
  script:
    - start: Hello
    - user: Ida
    - user: Ghent
    - {after: 5, said: ["Name?", "Town?"], variables: {name: Ida, town: Ghent}, outcome: ended}

takes a yes or no only after its question:
  steps:
    pause: {type: wait, seconds: 5, next: sure}
    sure: {type: ask, text: Sure?, answer: yes_no, save_as: sure}
  script:
    - user: "yes"
    - {after: 5, messages: [{text: "Sure?", quick_replies: ["Yes", "No"]}], outcome: waiting}
    - {user: {text: "yes", sent_after: 1}, outcome: waiting}
    - {user: "No, thanks.", variables: {sure: false}, outcome: ended}

offers choices from a list:
  variables: {frames: [Road, Gravel]}
  steps:
    frame: {type: ask, text: Which?, answer: choice, choices: "{{ frames }}", save_as: frame}
  script:
    - messages: [{quick_replies: [Road, Gravel]}]
    - {user: GRAVEL, variables: {frame: Gravel}}

fails when there is nothing to choose:
  steps:
    frame: {type: ask, text: Which?, answer: choice, choices: "{{ [] }}"}
  script:
    - error: {kind: no_choices}

takes a file:
  steps:
    photo: {type: ask, text: A photo?, answer: file, save_as: photo}
  script:
    - {user: Here, said: ["…attach a file…"]}
    - {user: {text: "", files: [{id: f1, name: wheel.jpg}]}, variables: {photo: {id: f1, name: wheel.jpg}}}

reads dates in the flow's time zone and locale:
  timezone: Pacific/Auckland
  locale: en-GB
  steps: &dates
    first: {type: ask, text: From?, answer: date, save_as: from, next: last}
    last: {type: ask, text: To?, answer: date, save_as: to}
  script:
    - user: tomorrow
    - {user: 04/05/2027, variables: {from: "2027-03-03", to: "2027-05-04"}}

follows the conversation's own time zone and locale:
  timezone: Pacific/Auckland
  locale: en-GB
  steps: *dates
  script:
    - start: {timezone: America/Denver, locale: en_US}
    - user: tomorrow
    - {user: 04/05/2027, variables: {from: "2027-03-02", to: "2027-04-05"}}

takes a form whole, and shows it again when it does not fit:
  steps: &form
    ask:
      type: ask
      text: Your details?
      answer: form
      fields: [{name: day, type: date, required: true}, {name: seats, type: integer}]
      save_as: given
  script:
    - messages: [{text: "Your details?\n\n**day**"}]
    - {user: {text: "", values: {day: soon}}, said: ["day: 'soon' is not a real date…"]}
    - {user: {text: "", values: {day: "2027-03-05"}}, variables: {given: {day: "2027-03-05", seats: null}}}

takes a form field by field from a chat that shows only text:
  steps: *form
  script:
    - {user: 5 March, said: ["**seats**"]}
    - {user: "4", variables: {given: {day: "2027-03-05", seats: 4}}}

takes a list whose items have choices, as the editor writes it:
  steps:
    ask:
      type: ask
      text: Which extras?
      answer: form
      fields: [{name: extras, type: list, items: {choices: [tea, jam]}}]
      save_as: given
  script:
    - {user: {text: "", values: {extras: [jam]}}, variables: {given: {extras: [jam]}}}

sends the user to a link, which they may decline:
  steps:
    ask: {type: ask, text: Please sign., answer: link, url: "https://sign.example/{{ 'a b' }}", next: {gave_up: sad}}
    sad: {type: message, text: Another time.}
  script:
    - messages: [{control: {type: link, text: Please sign., url: "https://sign.example/a%20b", host: sign.example}}]
    - {user: Decline, said: [Another time.]}
