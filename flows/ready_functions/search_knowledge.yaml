label: Search knowledge
description: Answer from your documents, with the file and page as sources.
icon: books
instructions: >-
  Search the knowledge base before you answer a question that it may cover. Answer only from the passages that it
  gives, and name each one's source. If they do not hold the answer, say so.
function:
  name: search_knowledge
  description: Find passages in the knowledge base. Each comes with its source (file and page).
  parameters:
    - name: query
      required: true
      description: A full question that makes sense without the conversation, with any exact names or codes.
start: search
steps:
  search: {type: search_knowledge, knowledge: knowledge, query: "{{ args.query }}"}
