import io
import json

import openpyxl
import pytest

from tests.support.peers import calls, says
from tests.support.servers import Chat

BY_REGION = """
sales = "sales JOIN customers ON customers.id = customer_id"
rows = query(f"SELECT region, round(sum(revenue), 2) AS revenue FROM {sales} GROUP BY region")
encoding = {"x": {"field": "region"}, "y": {"field": "revenue", "type": "quantitative"}}
show_chart({"data": {"values": rows}, "mark": "bar", "encoding": encoding})
save_file("regions.xlsx", rows)
"""


def test_it_queries_cites_the_datasheet_draws_and_gives_a_download(server, model):
    key = server.json("POST", "/flows", {"example": "sales-analyst"})["key"]
    server.json("POST", f"/flows/{key}/publish")
    chat = Chat(server, server.json("POST", f"/flows/{key}/conversations", {}))
    model.script = [
        calls("search_datasheet", query="lightest kayak")
        + calls("query_database", sql="SELECT count(*), sum(revenue) FROM sales"),
        calls("run_code", code=BY_REGION),
        says("The Teal Fold is the lightest."),
    ]
    chat.send("Which kayak is the lightest? And chart revenue by region, with a spreadsheet.")

    (instructions,) = model.told("system")
    assert "revenue REAL -- In euros, after the discount." in instructions
    assert "contact_email" not in instructions
    found, totals, _ = map(json.loads, model.told("tool"))
    assert "weighs 11 kg" in found["passages"][0]["text"]
    ((orders, revenue),) = totals["rows"]
    assert orders == 1500

    *_, shown, reply = chat.reply["messages"]
    regions = shown["charts"][0]["data"]["values"]
    assert sum(region["revenue"] for region in regions) == pytest.approx(revenue)
    sheet = openpyxl.load_workbook(io.BytesIO(server.api.get(f"/files/{shown['files'][0]['id']}").content)).active
    assert list(sheet.values) == [("region", "revenue"), *(tuple(region.values()) for region in regions)]
    assert "datasheet" in reply["sources"][0]["title"].lower()
