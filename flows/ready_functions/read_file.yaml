label: Read attached file
description: Read a PDF, Word or text document that the user attached.
icon: file-text
function:
  name: read_file
  description: Read the text of a document that the user attached. A long one comes in numbered parts.
  parameters:
    - {name: name, description: The file's name. Leave it out for the latest.}
    - {name: part, type: integer, description: "Which part to read, from 1."}
start: read
steps:
  read: {type: read_file, file: "{{ args.name }}", part: "{{ args.part }}"}
