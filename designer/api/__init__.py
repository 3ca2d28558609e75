"""The REST API. Views parse the request, call an action and shape the answer."""
