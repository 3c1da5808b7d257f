from itertools import permutations, product

import pytest

import deskwork
from deskwork.apps import shop
from deskwork.audit.subject import Subject
from deskwork.authoring import AuthoringError, Draws, ToolError
from deskwork.props.bargains import Supplies


@pytest.fixture
def ctx():
    subject = Subject(deskwork.list_tasks("errands/club-costs/0/en")[0])
    with subject.world() as world, world.db.transaction():
        yield world.context(subject.setting.user)


def till(ctx, packs, code):
    try:
        return shop.priced(ctx, [(pack, 1) for pack in packs], code)["total"] if packs else 0
    except ToolError:
        return 10**9


@pytest.mark.parametrize("seed", range(6))
def test_the_lowest_total_is_what_trying_every_way_at_the_till_finds(ctx, seed):
    draws, kinds = Draws(seed), ("rice", "oats")
    shelves = [
        [shop.listings(ctx, kind)[0] | {"price": draws.integer(1500, 2100, 10), "stock": 9} for _ in range(2)]
        for kind in kinds
    ]
    promos = [
        shop.add_promo(ctx, "A", ctx.today, amount_off=900, min_spend=draws.integer(3000, 4200, 100)),
        shop.add_promo(ctx, "B", ctx.today, amount_off=700, min_spend=draws.integer(1500, 4200, 100)),
        shop.add_promo(ctx, "C", ctx.today, percent_off=10),
    ]
    totals = [
        (till(ctx, packs[:cut], one) + till(ctx, packs[cut:], other), cut)
        for chosen in product(shelves[0], shelves[0], shelves[1], shelves[1])
        for packs in (chosen, chosen[::2] + chosen[1::2], chosen[::-1])
        for cut in range(3)
        for one, other in permutations(["A", "B", "C", None, None], 2)
    ]
    amounts = {kind: 2 * shelf[0]["pack_size"] for kind, shelf in zip(kinds, shelves, strict=True)}
    supplies = Supplies(ctx, amounts, shelves[0] + shelves[1])
    assert supplies.lowest_total(promos) == min(totals)[0]
    assert supplies.lowest_total(promos, may_split=False) == min(total for total, cut in totals if not cut)


def test_an_amount_that_no_packs_make_up_is_refused(ctx):
    with pytest.raises(AuthoringError, match="cannot make up"):
        Supplies(ctx, {"rice": 1500}, shop.listings(ctx, "rice"))
