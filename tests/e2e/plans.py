"""A flow that plans a refund, and what its models say."""

from tests.support.documents import agent_flow
from tests.support.peers import calls

FIND = {"function": "find", "purpose": "Find the order", "inputs": {"id": "A1"}, "output": "order"}
PAY = {"function": "pay", "purpose": "Pay it back", "inputs_from": {"amount": "order.total"}}
PLANNED = calls("write_plan", title="Refund an order", steps=[FIND, PAY])
REVIEWED = calls("review_step", decision="continue", reason="All is well")


def plan_flow(**terms):
    functions = [
        {"name": "find", "parameters": [{"name": "id", "required": True}]},
        {"name": "pay", "parameters": [{"name": "amount", "type": "number"}]},
    ]
    return agent_flow(
        {"find": "found", "pay": "paid", "resolve": "plan"},
        {"functions": functions},
        found={"type": "return_result", "value": {"total": 40}},
        paid={"type": "return_result", "value": "{{ args }}"},
        plan={"type": "plan", "run_agent": "run", "learns": False} | terms,
    )
