tells the time in the flow's zone, and in another:
  timezone: Europe/Rome
  steps:
    here: {type: date_time, save_as: here, next: there}
    there: {type: date_time, to_timezone: Asia/Kolkata, save_as: there, next: say}
    say: {type: message, text: "{{ here.weekday }} {{ here.time }}, {{ there.datetime }}"}
  script:
    - start: {now: "2027-03-05T22:30:00+00:00"}
      said: ["Friday 23:30, 2027-03-06T04:00:00+05:30"]

a day keeps the clock across its change, and 24 hours do not:
  timezone: Europe/Rome
  steps:
    day: {type: date_time, moment: "2027-03-27T12:00", add: 1 day, save_as: day, next: hours}
    hours: {type: date_time, moment: "2027-03-27T12:00", add: 24 Hours, save_as: hours, next: say}
    say: {type: message, text: "{{ day.datetime }} {{ hours.datetime }}"}
  script:
    - said: ["2027-03-28T12:00:00+02:00 2027-03-28T13:00:00+02:00"]

a month ends where it ends, and a minus sign carries on:
  steps:
    month: {type: date_time, moment: "2028-01-31", add: 1 month, save_as: month, next: back}
    back: {type: date_time, moment: "2027-01-01", add: -1 day and 2 hours, until: "2027-01-02", save_as: back, next: say}
    say: {type: message, text: "{{ month.date }} {{ back.datetime }} {{ back.until.days }} {{ back.until.hours }}"}
  script:
    - said: ["2028-02-29 2026-12-30T22:00:00+00:00 3 50"]

names what it cannot read:
  steps:
    zone: {type: date_time, timezone: Rome, next: {failure: one}}
    one: {type: message, text: "{{ error.message }}", next: amount}
    amount: {type: date_time, add: 1.5 days, next: {failure: two}}
    two: {type: message, text: "{{ error.message }}", next: far}
    far: {type: date_time, add: 99999 years, next: {failure: three}}
    three: {type: message, text: "{{ error.message }}"}
  script:
    - said: ["`Rome` is not a time zone…", "`1.5 days` is not an amount of time…", "…outside the years 1 to 9999."]
