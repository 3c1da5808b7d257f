import pytest

import deskwork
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
