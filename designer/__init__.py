"""The Django site: accounts, the REST API, WebSockets and the built pages."""
