import pytest

from tests.support.peers import calls, says

VALIDATE, CLASSIFY = calls("validate_company", company=" alder foods"), calls("classify_request", goods="Yoghurt")
DISCOUNT, SUBMIT = calls("apply_discount"), calls("submit_quote")
SURE = calls("answer", category="chilled", confidence=0.95)


def rate(freight_class="chilled", weight_kg=800):
    return calls(
        "rate_shipment", origin="Rotterdam", destination="Munich", weight_kg=weight_kg, freight_class=freight_class
    )


@pytest.mark.parametrize(
    ("pricing", "price"),
    [(rate() + DISCOUNT, "425.22"), (DISCOUNT + rate(), "483.20")],
    ids=["in order", "a discount before the rate is lost"],
)
def test_a_sure_quote_needs_no_review(model, example, pricing, price):
    model.script = [VALIDATE + CLASSIFY + pricing + SUBMIT, SURE, says("Anything else?")]
    quote, _ = example("freight-quotes").send("Yoghurt to Munich")
    assert f"**{price} euros** for 800 kg of chilled freight" in quote


def test_a_quote_rated_in_another_class_is_reviewed(model, example):
    model.script = [VALIDATE + CLASSIFY + rate("general") + SUBMIT, SURE]
    chat = example("freight-quotes")
    chat.send("Yoghurt to Munich, at the general rate")
    assert chat.task()["details"]["Classified as"] == "chilled, 95% sure"


def test_it_quotes_nothing_to_a_stranger_or_for_too_much_weight(model, example):
    model.script = [calls("validate_company", company="Nobody") + rate(weight_kg=30000) + SUBMIT, says("Sorry.")]
    assert example("freight-quotes").send("Thirty tonnes") == ["Sorry."]
    for result, cause in zip(model.told("tool"), ["No account", "24,000 kg", "First validate"], strict=True):
        assert cause in result
