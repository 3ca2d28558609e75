GET /api/v1/flows/{key}/channels: viewer
PUT /api/v1/flows/{key}/channels/{kind}: author
POST /api/v1/flows/{key}/channels/{kind}/secret: author
