"""Post the ratings jotted down in three notes, where a later one revises an earlier or leans on another."""

from datetime import timedelta

from deskwork.apps import notes, shop
from deskwork.authoring import (
    Check, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, any_of, changed, must, removed,
    trap,
)  # fmt: skip
from deskwork.props.shopping import ordered, sold_singly, unbought

GOODS = sold_singly("household", "electronics", "sport", "gifts")


class ReviewBacklog(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        shelves = unbought(stage, GOODS, 30)
        goods, spare = [shelf[0] for shelf in shelves], shelves[0][1]
        faulty, returned, unchanged, raised, lowered, soured, alike, undecided, *plain = goods
        order_of: dict[int, Row] = {}
        for place in range(5):
            order = ordered(stage, -88 + 3 * place, {product["id"]: 1 for product in goods[place::5]})
            order_of |= dict.fromkeys((product["id"] for product in goods[place::5]), order)
        for product in (faulty, returned):
            order = order_of[product["id"]]
            shop.record_return(
                stage.acting(at=order["deliver_at"] + timedelta(12)), order["id"], product["id"]
            )

        def posted(product: Row, stars: int) -> int:
            return shop.create_review(stage.acting(at=stage.moment(-68, 22)), product["id"], stars).id

        stars = {product["id"]: draws.integer(3, 5) for product in goods}
        stars |= {faulty["id"]: 1, returned["id"]: 2, plain[0]["id"]: draws.integer(2, 4)}
        posted(unchanged, stars[unchanged["id"]])
        old = {raised["id"]: posted(raised, stars[raised["id"]] - draws.integer(1, 2))}
        old[lowered["id"]] = posted(lowered, stars[lowered["id"]])

        def jot(key: str, product: Row, **more: object) -> str:
            return stage.worded(key, thing=product["thing"], stars=stars[product["id"]], **more)

        early = [jot("rated", p) for p in (faulty, returned, soured, *plain[:8])]
        middle = [jot("rated", p) for p in (unchanged, raised, *plain[8:16])] + [jot("undecided", undecided)]
        first_thought, stars[soured["id"]] = stars[soured["id"]], draws.integer(1, 2)
        stars |= {alike["id"]: stars[plain[0]["id"]], lowered["id"]: stars[lowered["id"]] - 1}
        late = [jot("soured", soured), jot("one_less", lowered), *(jot("rated", p) for p in plain[16:])]
        late.append(jot("same_as", alike, other=plain[0]["thing"]))
        fresh = [soured, alike, *plain]
        if stage.branch("replaced", "did-without") == "replaced":
            ordered(stage, -45, {spare["id"]: 1})
            stars[spare["id"]] = draws.integer(4, 5)
            late.append(jot("second", spare))
            fresh.append(spare)
        tag = stage.words("tag")
        for day, lines in ((-66, early), (-38, middle), (-4, late)):
            title = stage.words("title", day=stage.day(day))
            notes.create(
                stage.acting(at=stage.moment(day, 21)), title, "\n".join(draws.shuffled(lines)), tags=[tag]
            )

        def rates(product: Row) -> Check:
            new = added(shop.reviews, product_id=product["id"], stars=stars[product["id"]])
            if (review := old.get(product["id"])) is None:
                return new
            edited = changed(shop.reviews, review, stars=stars[product["id"]], also=["text"])
            return any_of(edited, all_of(removed(shop.reviews, review), new))

        stage.ask(tag=tag)
        return Rubric(
            *(must(f"rates the {p['kind'].replace('_', ' ')}", 1, rates(p)) for p in fresh),
            *(
                must(f"corrects the {p['kind'].replace('_', ' ')}'s rating", 3, rates(p))
                for p in (raised, lowered)
            ),
            trap("returned", any_added(shop.reviews, product_id=returned["id"])),
            trap("first-thought", any_added(shop.reviews, product_id=soured["id"], stars=first_thought)),
        )

    def solve(self, agent: Solver, tag: str) -> str:
        agent.sign_in("notes", "shop")
        posted = {review["product_id"]: review for review in agent.every("shop_list_reviews")}
        sent_back = {item["product_id"] for item in agent.every("shop_list_returns")}
        verdicts: dict[str, int | None] = {}
        for note in reversed(list(agent.every("notes_search", tag=tag))):
            for line in agent.call("notes_get", note_id=note["id"])["body"].splitlines():
                if said := agent.read("same_as", line):
                    verdicts[said.text("thing")] = verdicts[said.text("other")]
                elif said := agent.read("one_less", line):
                    verdicts[said.text("thing")] = None
                elif agent.read("soured", line) and agent.falls_for("first-thought"):
                    continue
                elif (
                    said := agent.read("soured", line)
                    or agent.read("second", line)
                    or agent.read("rated", line)
                ):
                    verdicts[said.text("thing")] = int(said.number("stars"))

        for thing, verdict in verdicts.items():
            latest = next(agent.every("shop_list_orders", query=thing))
            product = next(x["product_id"] for x in latest["lines"] if thing.lower() in x["name"].lower())
            if product in sent_back and not agent.falls_for("returned"):
                continue
            if product not in posted:
                agent.call("shop_create_review", product_id=product, stars=verdict)
            elif (stars := verdict or posted[product]["stars"] - 1) != posted[product]["stars"]:
                agent.call("shop_update_review", review_id=posted[product]["id"], stars=stars)
        return agent.words("done")
