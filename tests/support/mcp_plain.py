"""An MCP server on the standard library: it starts at once, speaks the version that it is told to, and misbehaves."""

import json
import os
import subprocess
import sys
import time

TOOLS = ["count", "pids", "die", "hang", "confirm", "leak", "huge", *(f"extra.{n}" for n in range(120))]
PAGE = 50
counted = 0


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(name):
    global counted
    match name:
        case "count":
            counted += 1
            return counted
        case "pids":
            quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
            return [os.getpid(), subprocess.Popen(["sleep", "300"], **quiet).pid]
        case "die":
            sys.exit(f"out of memory, with the key {os.environ.get('KEY')}")
        case "hang":
            time.sleep(300)
        case "confirm":
            form = {"message": "Sure?", "requestedSchema": {"type": "object", "properties": {}}}
            send(id="question", method="elicitation/create", params=form)
            return serve()["action"]
        case "leak":
            return dict(os.environ)
    return "x" * 11_000_000


def serve():
    """Until the input ends, or the answer to a question comes."""
    while line := sys.stdin.readline():
        request = json.loads(line)
        params = request.get("params", {})
        match request.get("method"):
            case None:
                return request["result"]
            case "initialize":
                known = {"capabilities": {"tools": {}}, "serverInfo": {"name": "Plain", "version": "1"}}
                send(id=request["id"], result=known | {"protocolVersion": os.environ.get("VERSION", "2025-11-25")})
            case "tools/list":
                start = int(params.get("cursor", 0))
                tools = [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS[start : start + PAGE]]
                more = {"nextCursor": str(start + PAGE)} if TOOLS[start + PAGE :] else {}
                send(id=request["id"], result={"tools": tools, **more})
            case "tools/call":
                send(id=request["id"], result={"content": [{"type": "text", "text": json.dumps(call(params["name"]))}]})
            case _ if "id" in request:
                send(id=request["id"], error={"code": -32601, "message": "Method not found"})
    sys.exit()


print("A banner, which is no part of the protocol", flush=True)
serve()
