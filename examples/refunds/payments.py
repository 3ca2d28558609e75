"""The payments of an invented shop, as an MCP server. Each conversation starts its own copy, and nothing is stored."""

from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import BaseModel, Field


class Order(BaseModel):
    item: str
    paid: float = Field(description="In euros.")
    refunded: float = 0
    status: Literal["delivered", "in transit"] = "delivered"
    days_since_delivery: int | None = None


class Refund(BaseModel):
    reference: str
    amount: float


ORDERS = {
    "L-1001": Order(item="Merino socks, three pairs", paid=38, days_since_delivery=5),
    "L-1002": Order(item="Ridgeline two-person tent", paid=240, days_since_delivery=12),
    "L-1003": Order(item="Scree hiking boots", paid=150, days_since_delivery=45),
    "L-1004": Order(item="Ember camping stove", paid=65, status="in transit"),
}
refunds: list[Refund] = []
server = MCPServer("Larkspur payments")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_order(order: str) -> Order:
    """What was bought, what was paid and refunded, and when it arrived."""
    if found := ORDERS.get(order.strip().upper()):
        return found
    raise ToolError(f"There is no order {order}. An order number looks like L-1001.")


@server.tool()
def refund(order: str, amount: Annotated[float, Field(gt=0)]) -> Refund:
    """Pay euros back to the card that paid for the order."""
    found = get_order(order)
    if amount > (left := round(found.paid - found.refunded, 2)):
        raise ToolError(f"Only {left:.2f} euros of this order are left to refund.")
    found.refunded += amount
    refunds.append(Refund(reference=f"RF-{7001 + len(refunds)}", amount=amount))
    return refunds[-1]


if __name__ == "__main__":
    server.run()
