"""An MCP server on the `mcp` package, which speaks protocol 2026-07-28."""

import os

import mcp_types as types
from mcp.server.mcpserver import Context, MCPServer
from pydantic import BaseModel

server = MCPServer("Payments")


class Reason(BaseModel):
    reason: str


@server.tool()
def refund(order: str, ctx: Context) -> str | types.InputRequiredResult:
    if responses := ctx.input_responses:
        return f"{ctx.request_state} {responses['why'].content} {responses['bank'].action}"
    why = types.ElicitRequestFormParams(message=f"Why refund {order}?", requested_schema=Reason.model_json_schema())
    bank = types.ElicitRequestURLParams(message="Confirm with your bank.", url="https://bank.example/ok?a=%2F")
    requests = {"why": types.ElicitRequest(params=why), "bank": types.ElicitRequest(params=bank)}
    return types.InputRequiredResult(input_requests=requests, request_state=order)


@server.tool()
async def ask_midway(ctx: Context) -> str:
    return (await ctx.elicit("Why?", Reason)).data.reason


if port := os.environ.get("PORT"):
    server.run("streamable-http", host="127.0.0.1", port=int(port))
else:
    server.run()
