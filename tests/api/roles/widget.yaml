GET /api/v1/conversations/{id}/feedback: viewer
PUT /api/v1/conversations/{id}/feedback/{message}: operator
