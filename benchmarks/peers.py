"""The standard turn in the peers, in process and stored in SQLite. It runs in an environment of its own.

python -m benchmarks.peers MODEL_URL TURNS AT_ONCE
"""

import asyncio
import json
import sys
import tempfile
import uuid
from functools import partial
from typing import Any

import agents
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from openai import AsyncOpenAI

from benchmarks.timing import measure

QUESTION, LAST_WORD = "Has order B42 left yet?", "token40"


async def lookup_order(order_id: str) -> dict[str, str]:
    """Find an order by its id."""
    return {"order_id": order_id, "status": "shipped"}


async def langgraph_turn(graph: Any) -> None:
    thread = {"configurable": {"thread_id": str(uuid.uuid4())}}
    chunks = graph.astream({"messages": [("user", QUESTION)]}, thread, stream_mode="messages", durability="sync")
    assert LAST_WORD in "".join([chunk.content async for chunk, _ in chunks])


async def agents_turn(agent: agents.Agent, database: str) -> None:
    session = agents.SQLiteSession(str(uuid.uuid4()), database)
    run = agents.Runner.run_streamed(agent, QUESTION, session=session)
    async for _ in run.stream_events():
        pass
    session.close()
    assert LAST_WORD in run.final_output


async def main(url: str, turns: int, at_once: int, folder: str) -> dict[str, dict[str, float]]:
    async with AsyncSqliteSaver.from_conn_string(f"{folder}/graph.sqlite3") as checkpoints:
        model = ChatOpenAI(model="scripted", base_url=url, api_key="none")
        graph = create_agent(model, [lookup_order], checkpointer=checkpoints)
        figures = {"LangGraph": await measure(partial(langgraph_turn, graph), turns, at_once)}
    agents.set_tracing_disabled(True)
    completions = agents.OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=url, api_key="none"))
    agent = agents.Agent("orders", model=completions, tools=[agents.function_tool(lookup_order)])
    turn = partial(agents_turn, agent, f"{folder}/sessions.sqlite3")
    return figures | {"OpenAI Agents SDK": await measure(turn, turns, at_once)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(asyncio.run(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), folder))))
