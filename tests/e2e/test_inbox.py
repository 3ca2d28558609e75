"""A customer in one tab, and an operator in another."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browsing import accessibility_faults
from tests.e2e.inbox import Inbox
from tests.e2e.plans import PLANNED, REVIEWED, plan_flow
from tests.e2e.preview import Preview
from tests.support.documents import agent_flow, flow, request
from tests.support.peers import HANG_UP, calls, says

REFUND = {
    "name": "refund",
    "description": "Pays money back to the customer’s card.",
    "parameters": [{"name": "amount", "type": "number", "required": True}],
    "requires_approval": True,
    "approval": {"assignee": "Tills", "expires_in": 7200, "fields": [{"name": "ledger", "required": True}]},
}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def customer(page):
    return Preview(page)


@pytest.fixture
def inbox(new_page, admin_session):
    return Inbox(new_page(storage_state=admin_session))


def test_a_call_is_rejected_with_feedback_and_then_approved_as_edited(edit, customer, inbox, model, business):
    model.script = [
        calls("refund", amount=250, reasons_for_approver="It arrived broken."),
        calls("refund", amount=200),
        says("Refunded."),
    ]
    pay = request(f"{business.url}/pay", json={"amount": "{{ args.amount }}"})
    edit(agent_flow({"refund": "pay"}, {"functions": [REFUND]}, pay=pay))
    inbox.show("All")
    inbox.list.get_by_placeholder("Assignee or group").fill("tills")
    customer.say("My lamp is in pieces")
    expect(customer.panel).to_contain_text("Waiting for an operator’s approval.")
    expect(inbox.rows).to_contain_text(["PreviewFor tillsExpires in 2 hours"])
    inbox.open("For tills")
    expect(inbox.panel).to_contain_text("It arrived broken.")
    expect(inbox.transcript).to_contain_text("My lamp is in pieces")
    assert accessibility_faults(inbox.page) == accessibility_faults(customer.page) == []
    inbox.reject("Leave out the shipping")
    expect(customer.operator.panel).to_contain_text("200")
    assert "Leave out the shipping" in model.told("tool")[0]

    expect(inbox.row("For tills")).not_to_have_attribute("aria-current", "true")
    inbox.open("For tills")
    inbox.edit(Amount="180")
    inbox.approve()
    expect(inbox.panel).to_contain_text("This is needed.")
    inbox.approve(Ledger="L7")
    expect(customer.replies.last).to_contain_text("Refunded.")
    assert [sent.json for sent in business.requests] == [{"amount": 180}]
    inbox.show("Done")
    expect(inbox.rows).to_contain_text(["Approved by ada", "Rejected by ada"])
    assert accessibility_faults(inbox.page) == []


def test_a_handoff_is_taken_on_a_phone_and_given_back(edit, customer, new_page, admin_session, model):
    model.script = [calls("human"), says("Anything else?")]
    edit(agent_flow({"human": "hand"}, hand={"type": "handoff"}))
    phone = Inbox(new_page(storage_state=admin_session, **PHONE))
    customer.say("My parcel went to the moon")
    phone.row("the moon").wait_for()
    expect(phone.page.get_by_role("navigation")).to_contain_text("waiting")
    assert accessibility_faults(phone.page) == []
    phone.open("the moon")
    phone.take()
    expect(customer.panel).to_contain_text("ada has joined the chat.")
    phone.button("Release").click()
    expect(customer.panel).to_contain_text("Waiting for a person to join.")
    phone.take()
    phone.say("Which parcel?")
    expect(customer.transcript.locator("[data-from=operator]")).to_contain_text("ada · a personWhich parcel?")
    customer.say("A17")
    expect(phone.transcript).to_contain_text("A17")
    expect(phone.box).to_be_in_viewport(ratio=1)
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 390
    assert accessibility_faults(phone.page) == accessibility_faults(customer.page) == []
    phone.give_back("Send a new one")
    expect(customer.replies.last).to_contain_text("Anything else?")
    expect(phone.panel).to_contain_text("Given back by ada")
    assert "Send a new one" in model.told("tool")[0]


def test_a_plan_is_edited_and_ticks_off_for_both(edit, customer, inbox, model, console):
    console.allow("status of 400")
    steps = [calls("find", id="A1"), REVIEWED, calls("pay", amount=40), REVIEWED]
    model.script = [calls("resolve"), PLANNED, *steps, says("All done.")]
    edit(plan_flow())
    customer.say("Refund A1")
    customer.plan.expect_steps("waiting", "waiting")
    inbox.open("Refund an order")
    inbox.edit(Id="B2")
    inbox.button("Move step 2 up").click()
    expect(inbox.steps.first).to_contain_text("This needs “order”")
    inbox.approve()
    expect(inbox.panel).to_contain_text("no earlier step has the output “order”")
    assert accessibility_faults(inbox.page) == []
    inbox.button("Move step 1 down").click()
    inbox.approve()
    inbox.expect_steps("done", "done")
    customer.plan.expect_steps("done", "done")
    expect(customer.call("find")).to_contain_text('id: "B2"')
    assert accessibility_faults(inbox.page) == []


def test_words_outlast_a_faster_colleague_and_a_check_is_settled(inbox, server, business):
    business.routes["/ship"] = HANG_UP
    ship = request(f"{business.url}/ship", json={"crate": 7}, label="Ship the crate")
    task = server.chat(flow(ask={"type": "approval", "title": "Ship it?", "next": "ship"}, ship=ship)).task()
    inbox.page.goto(f"/inbox/{task['id']}")
    inbox.button("Reject…").click()
    inbox.fill(Feedback="The address is wrong")
    server.json("POST", f"/tasks/{task['id']}/decision", {"approved": True})
    expect(inbox.panel.get_by_role("alert")).to_contain_text("admin was faster")
    inbox.page.reload()
    expect(inbox.panel.get_by_role("alert")).to_contain_text("The address is wrong")
    assert accessibility_faults(inbox.page) == []

    inbox.list.get_by_label("Kind").select_option("Check")
    inbox.open("Ship the crate")
    expect(inbox.panel).to_contain_text(f"{business.url}/ship")
    assert accessibility_faults(inbox.page) == []
    inbox.button("It took effect").click()
    expect(inbox.panel).to_contain_text("It took effect, says ada")
    expect(inbox.row("Ship the crate")).to_have_count(0)
