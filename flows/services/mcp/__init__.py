from flows.services.mcp.service import McpService

__all__ = ["McpService"]
