label: Date and time
description: The time anywhere, conversion between time zones, and date arithmetic.
icon: calendar-time
function:
  name: date_and_time
  description: >-
    Gives the date, time and weekday, now or at another moment. It also converts between time zones, adds or
    subtracts time, and counts the days and hours until a date. Use it in place of working dates out yourself.
  parameters:
    - {name: moment, type: string, description: "Where to start, as 2027-03-05 or 2027-03-05T19:30. Leave out for now."}
    - {name: timezone, type: string, description: "The time zone of `moment`, such as Europe/Rome. Leave out for the user's."}
    - {name: add, type: string, description: "Whole years, months, weeks, days, hours or minutes, such as `1 month -2 days`."}
    - {name: to_timezone, type: string, description: "The time zone to give the answer in, such as Asia/Tokyo."}
    - {name: until, type: string, description: "A date, or a date and time, to count the days and hours until."}
start: work_out
steps:
  work_out:
    type: date_time
    moment: "{{ args.moment }}"
    timezone: "{{ args.timezone }}"
    add: "{{ args.add }}"
    to_timezone: "{{ args.to_timezone }}"
    until: "{{ args.until }}"
