import json

from flows.definition.files import read_file
from tests.support.peers import calls, says
from tests.support.servers import ROOT


def test_the_product_recommender_needs_nothing_but_a_model(server, model):
    chat = server.chat(read_file(ROOT / "examples/product-recommender.yaml"))
    model.script = [calls("search_catalogue", query="making coffee on a hike"), says("Take the Trailpress.")]
    assert chat.send("Something for hiking") == ["Take the Trailpress."]
    found = json.loads(model.told("tool")[0])["passages"][0]
    assert (found["source"], "price_eur: 35" in found["text"]) == ("catalogue.csv, row 7", True)
    cited = chat.reply["messages"][-1]["sources"][0]
    assert "Trailpress" in server.json("GET", cited["url"])["passage"]["text"]

    model.script = [calls("search_catalogue", query="What does shipping cost?"), says("Five euros.")]
    chat.send("And shipping?")
    assert chat.reply["messages"][-1]["sources"][0]["title"] == "buying-guide.md, Buying guide › Delivery"

    model.script = [calls("goal_achieved", summary="Chosen.", codes=["BR-130"])]
    assert chat.send("I'll take it") == ["A good choice. Quote **BR-130** when you order."]
    assert chat.reply["status"] == "ended"
    listed = {base["name"]: base for base in server.json("GET", "/knowledge")["results"]}
    assert listed["sample-product-recommender"]["built_in"]
