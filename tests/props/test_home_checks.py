"""Checks on repeat deliveries, new rows and shopping lists: other routes pass, and near misses fail."""

from itertools import product
from random import Random

import pytest

import deskwork
from deskwork.props.choosing import cheapest
from deskwork.tasks.solver import Performance
from tests.solving import failures


def rerouted(name, reroute):
    """The reference's verdict, when `reroute` makes each of its calls."""
    (task,) = deskwork.list_tasks(f"errands/{name}/0/en")
    with deskwork.Episode(task, sandbox="none") as episode:
        performance = Performance(task, lambda tool, arguments: reroute(episode.call, tool, arguments))
        return episode.grade(performance.next_answer())


@pytest.mark.parametrize(("slip", "passes"), [({}, True), ({"quantity": 7}, False)])
def test_a_subscription_may_be_started_again_on_the_same_terms(slip, passes):
    def restart(call, tool, arguments):
        if tool != "shop_update_subscription":
            return call(tool, **arguments)
        old = next(s for s in call("shop_list_subscriptions") if s["id"] == arguments["subscription_id"])
        call("shop_cancel_subscription", subscription_id=old["id"])
        terms = ("product_id", "quantity", "every_weeks", "next_order", "card_id", "address_id")
        return call("shop_create_subscription", **{t: arguments.get(t, old[t]) for t in terms} | slip)

    assert rerouted("lost-card", restart).passed == passes


def test_rows_may_point_at_a_new_address_in_place_of_a_mended_one():
    new = {}

    def add_another(call, tool, arguments):
        if tool == "profile_update_address":
            draft = next(a for a in call("profile_list_addresses") if a["id"] == arguments["address_id"])
            town = {part: draft[part] for part in ("city", "postcode")}
            street = ", ".join(arguments["street"].split(", ")[::-1])
            new[draft["id"]] = call("profile_add_address", street=street, make_default=True, **town)["id"]
            return None
        if arguments.get("address_id") in new:
            arguments["address_id"] = new[arguments["address_id"]]
        return call(tool, **arguments)

    assert failures(rerouted("moving-house", add_another)) == []


def in_kilograms(item):
    name, _, measure = item.partition(": ")
    amount, unit = measure.split()
    return f"{int(amount) / 1000} kg of {name.upper()}" if unit == "g" else item


@pytest.mark.parametrize(
    ("rewrite", "passes"),
    [
        (lambda items: [in_kilograms(item) for item in reversed(items)], True),
        (lambda items: [f"{item} (not star anise)" for item in items], True),
        (lambda items: items[1:], False),
        (lambda items: [*items, items[0]], False),
        (lambda items: [*items, "star anise: 5 g"], False),
        (lambda items: [items[0].partition(":")[0], *items[1:]], False),
    ],
)
def test_a_shopping_list_has_each_thing_once_with_its_amount(rewrite, passes):
    def reword(call, tool, arguments):
        items = {"items": rewrite(arguments["items"])} if tool == "notes_add_items" else {}
        return call(tool, **arguments | items)

    assert rerouted("dinner-party", reword).passed == passes


@pytest.mark.parametrize("seed", range(30))
def test_the_cheapest_choice_is_the_one_that_trying_all_finds(seed):
    def allows(chosen):
        return len(set(chosen)) == len(chosen)

    draws = Random(seed)
    options = [draws.sample(range(1, 7), draws.randint(0 if seed == 0 else 1, 3)) for _ in range(4)]
    found = cheapest(options, int, allows)
    assert allows(found) and all(choice in some for choice, some in zip(found, options, strict=False))
    assert sum(found) == min((sum(way) for way in product(*options) if allows(way)), default=0)


def test_an_overpayment_may_go_back_as_a_refund():
    def refund(call, tool, arguments):
        if tool != "pay_send":
            return call(tool, **arguments)
        left = round(arguments["amount"] * 100)
        for payment in call("pay_list_payments", person=arguments["to"], direction="received")["items"]:
            if part := min(left, round((payment["amount"] - payment["refunded"]) * 100)):
                call("pay_refund", payment_id=payment["id"], amount=part / 100)
                left -= part
        return None

    assert not failures(rerouted("overpayment", refund))
