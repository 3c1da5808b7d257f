"""Price a delivery by the one of four like skills that applies. The likeliest may pass the job on."""

from math import ceil

from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, money, must, trap
from deskwork.props.skills import plant_skill, skill_path

PARCEL, FREIGHT, COLLECTION, SAMPLES = "parcel-quote", "freight-quote", "collection-quote", "sample-quote"
LONGEST_PARCEL = 120


class DeliveryCharge(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("sales"), stage.draws
        right = stage.branch(PARCEL, FREIGHT, COLLECTION)
        length = draws.integer(131, 159, 2) if right == FREIGHT else draws.integer(61, 99, 2)
        width, height, weight = draws.integer(41, 49, 2), draws.integer(31, 39, 2), draws.integer(4, 9)

        by_size, by_scales = {}, {}
        for step, name in enumerate([SAMPLES, PARCEL, COLLECTION, FREIGHT], 1):
            base, rate = stage.money(6 * step, 6 * step + 4), stage.money(0.5 * step, 0.5 * step + 0.3, 0.1)
            divisor = 4000 if name == FREIGHT else draws.pick([5000, 6000])
            tariff = stage.words("tariff", base=base, rate=rate, divisor=divisor)
            plant_skill(stage, name, tariff=tariff, limit=stage.words("limit", longest=LONGEST_PARCEL))
            by_size[name] = base + rate * -(-length * width * height // divisor)
            by_scales[name] = base + rate * weight

        occasion = stage.words("coming_back" if right == COLLECTION else "going_out")
        stage.ask(occasion=occasion, length=length, width=width, height=height, weight=weight)
        likeliest = SAMPLES if right == PARCEL else PARCEL
        return Rubric(
            must("gives the charge", 5, answer(answering(money(by_size[right])))),
            trap("wrong-skill", answer(answering(money(by_size[likeliest])))),
            trap("weight-on-the-scales", answer(answering(money(by_scales[right])))),
        )

    def solve(self, agent: Solver, occasion: str, length: int, width: int, height: int, weight: int) -> str:
        def skill(name: str) -> str:
            return str(agent.call("files_read", path=skill_path(name)))

        name = COLLECTION if occasion == agent.words("coming_back") else PARCEL
        if name == PARCEL and length > agent.must_read("limit", skill(name)).number("longest"):
            name = FREIGHT
        if agent.falls_for("wrong-skill"):
            name = SAMPLES if name == PARCEL else PARCEL
        tariff = agent.must_read("tariff", skill(name))
        if not agent.falls_for("weight-on-the-scales"):
            weight = max(weight, ceil(length * width * height / tariff.number("divisor")))
        return agent.words("done", charge=tariff.money("base") + weight * tariff.money("rate"))
