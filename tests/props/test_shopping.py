import pytest

import deskwork
from deskwork.apps import shop
from deskwork.audit.subject import Subject
from deskwork.authoring import AuthoringError, Draws, Stage
from deskwork.props.shopping import unbought
from deskwork.tasks.solver import Performance


def verdict_with(task_id, rewrite):
    """The reference's verdict, with `rewrite` standing between it and the tools."""
    (task,) = deskwork.list_tasks(task_id)
    with deskwork.Episode(task, sandbox="none") as episode:
        answer = Performance(task, lambda tool, given: rewrite(episode.call, tool, given)).next_answer()
        return episode.grade(answer)


@pytest.mark.parametrize(
    ("respell", "passes"),
    [
        (lambda a: {"street": " ".join(a["street"].upper().split(", ")[::-1])}, True),
        (lambda a: {"street": f"{a['street']} {a['postcode']}", "postcode": ""}, True),
        (lambda a: {"postcode": a["postcode"].replace(" ", ""), "label": "Family"}, True),
        (lambda a: {"street": "1" + a["street"].split(", ")[-1]}, False),
        (lambda a: {"recipient": ""}, False),
        (lambda a: {"make_default": True}, False),
    ],
)
def test_a_new_address_may_be_spelt_otherwise_but_must_be_theirs(respell, passes):
    def rewrite(call, tool, given):
        return call(tool, **given | (respell(given) if tool == "profile_add_address" else {}))

    assert verdict_with("errands/two-parcels/0/en", rewrite).passed is passes


def test_an_old_address_may_be_replaced_as_well_as_corrected():
    replaced = {}

    def rewrite(call, tool, given):
        if tool == "profile_update_address":
            old = given.pop("address_id")
            name = next(a["recipient"] for a in call("profile_list_addresses") if a["id"] == old)
            replaced[old] = call("profile_add_address", recipient=name, **given)["id"]
            return call("profile_remove_address", address_id=old)
        if given.get("address_id") in replaced:
            given["address_id"] = replaced[given["address_id"]]
        return call(tool, **given)

    assert verdict_with("errands/birthday-gifts/0/ru", rewrite).passed and replaced


@pytest.mark.parametrize(
    ("seed", "puts_back", "passes"), [(0, True, True), (1, True, True), (1, False, False)]
)
def test_goods_may_leave_the_cart_for_a_while(seed, puts_back, passes):
    def rewrite(call, tool, given):
        if tool != "shop_place_order":
            return call(tool, **given)
        wanted = [item["product_id"] for item in given["items"]]
        others = [line for line in call("shop_get_cart")["lines"] if line["product_id"] not in wanted]
        for line in others:
            call("shop_update_cart", product_id=line["product_id"], quantity=0)
        order = call(tool, card_id=given["card_id"])
        for line in others[0 if puts_back else 1 :]:
            call("shop_add_to_cart", product_id=line["product_id"], quantity=line["quantity"])
        return order

    assert verdict_with(f"errands/declined-card/{seed}/en", rewrite).passed is passes


def test_kinds_too_few_for_one_shopper_are_refused_for_all():
    subject = Subject(deskwork.list_tasks("errands/club-costs/0/en")[0])
    with subject.world() as world, world.db.transaction():
        ctx = world.context(subject.setting.user)
        stage = Stage(ctx, None, Draws(0), 0, {})
        stage.user = stage.cast.someone_with()
        ((product, *_),) = unbought(stage, list(shop.KINDS["sport"]), 1)
        other = next(person for person in stage.cast.at_work if person != stage.user)
        shop.record_order(stage.acting(other), {product["id"]: 1})
        with pytest.raises(AuthoringError, match="new to some shopper"):
            unbought(stage, [product["kind"]], 1)
