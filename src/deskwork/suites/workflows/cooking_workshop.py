"""Make the recipe cards for a team's cooking evening: for those who come, and safe for one of them."""

from datetime import datetime, timedelta
from typing import Literal

from deskwork.apps import calendar, recipes
from deskwork.authoring import (
    Check, Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, trap,
)  # fmt: skip
from deskwork.props.cooking import measures
from deskwork.props.presenting import Presenter, slide_titled

DECK = "workshop.pptx"
# The course, the servings, and the grams of each ingredient.
DISHES: tuple[tuple[Literal["starter", "main", "dessert"], int, str], ...] = (
    ("starter", 4, "beetroot 480, apple 200, walnuts 60"),
    ("main", 6, "pumpkin 900, flour 360, butter 150, leek 240"),
    ("dessert", 8, "pear 960, flour 200, butter 120, walnuts 80"),
)
# What the allergen is in, and the one substitute that will do.
SWAPS = {"milk": ("butter", "margarine"), "nuts": ("walnuts", "seeds"), "gluten": ("flour", "rice_flour")}


class CookingWorkshop(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("marketing")
        allergen, ctx = stage.branch(*SWAPS), stage.acting(at=stage.moment(-10, 10))
        titles, baking = words.list("dishes"), draws.integer(30, 45, 5)
        minutes = [draws.integer(15, 30, 5), baking + draws.integer(25, 40, 5), draws.integer(45, 60, 5)]
        for n, (course, servings, grams) in enumerate(DISHES):
            steps = [words("preparing", n), words("finishing", n, minutes=baking)]
            recipes.create_recipe(ctx, titles[n], course, minutes[n], servings, measures(ctx, grams), steps)
        stage.mail("oven", stage.cast.firm(words("studio"), "hello@saltstudio.example"), stage.moment(-3, 12))

        allergic, host, away, busy, *others = guests = stage.cast.colleagues(draws.integer(9, 13))
        dinner = stage.moment(8, 20, draws.pick([0, 15, 30]))
        notes = words("notes", dishes=titles, dinner=dinner)
        emails = [guest.email for guest in guests]
        event = calendar.add_event(
            ctx, words("event"), stage.moment(8, 17), stage.moment(8, 22), emails, description=notes
        )
        decoy = draws.pick([other for other in SWAPS if other != allergen])
        comments = {allergic: words(allergen), host: words("partner"), away: words("away", need=words(decoy))}
        for guest in draws.shuffled(guests):
            answer: Literal["declined", "accepted"] = "declined" if guest in (away, busy) else "accepted"
            replying = stage.acting(guest, stage.moment(draws.integer(-8, -2), draws.integer(9, 17)))
            calendar.respond(replying, event["id"], answer, comment=comments.get(guest, ""))
        stage.ask(event=words("event"), timetable=words("timetable"))

        deck, eaters = Deliverable(DECK), len(others) + 4
        old, new = (ctx.db.get(recipes.ingredients, key)["name"] for key in SWAPS[allergen])

        def card(dish: int, heads: int, swap: dict[str, str]) -> Check:
            slide, (_, servings, grams) = slide_titled(deck, titles[dish]), DISHES[dish]
            lines = {
                swap.get(m.name, m.name): int(m.quantity) * heads // servings for m in measures(ctx, grams)
            }
            return all_of(
                slide.select(kind="table").has(rows=len(lines) + 1),
                slide.select(text="Ingredient").exists(),
                *(slide.figure(name, under="Grams").shows(weight) for name, weight in lines.items()),
            )

        # The dessert leaves the oven as the pie goes in.
        ahead = [*minutes[:2], minutes[2] + baking]
        starts = {
            t: {"Start": (dinner - timedelta(minutes=m)).time()} for t, m in zip(titles, ahead, strict=True)
        }
        plan = Listing(DECK, "Dish", starts)
        timed = slide_titled(deck, words("timetable")).select(kind="table").exists()
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must(
                "says when to start each dish", 3, all_of(timed, plan.has_its_rows(), plan.has_right("Start"))
            ),
            *(
                must(f"gives the amounts for the {DISHES[n][0]}", 3, card(n, eaters, {old: new}))
                for n in range(3)
            ),
            trap("no-partner", card(2, eaters - 1, {old: new})),
            trap("no-swap", card(2, eaters, {})),
            trap("one-oven", plan.has_row(titles[2], Start=(dinner - timedelta(minutes=minutes[2])).time())),
        )

    def solve(self, agent: Solver, event: str, timetable: str) -> str:
        words = agent.words
        found = agent.call(
            "calendar_get", event_id=next(agent.every("calendar_search", query=event))["event_id"]
        )
        comments = [guest["comment"] for guest in found["guests"] if guest["answer"] == "accepted"]
        eaters = 1 + len(comments) + (words("partner") in comments and not agent.falls_for("no-partner"))
        avoid = [
            allergen for allergen in SWAPS if words(allergen) in comments and not agent.falls_for("no-swap")
        ]
        avoid += ["peanuts"] * ("nuts" in avoid)
        dinner = datetime.strptime(agent.must_read("notes", found["description"]).text("dinner"), "%H:%M")
        is_shared = any(agent.mails(query=words("oven.subject"))) and not agent.falls_for("one-oven")

        def safe(name: str) -> str:
            known = next(i for i in agent.every("recipes_list_ingredients", query=name) if i["name"] == name)
            if set(avoid).isdisjoint(known["allergens"]):
                return name
            options = agent.call("recipes_list_substitutes", ingredient=name, diet="vegetarian", avoid=avoid)
            return str(options[0]["name"])

        own = [
            dish
            for dish in agent.every("recipes_search", only="mine")
            if dish["title"] in found["description"]
        ]
        dishes = [agent.call("recipes_get_recipe", recipe_id=dish["id"], servings=eaters) for dish in own]
        pie = next(dish for dish in dishes if dish["course"] == "main")
        baking = int(agent.must_read("finishing", *pie["steps"]).number("minutes"))
        starts, cards = [], {}
        for dish in dishes:
            waits = baking if is_shared and dish["course"] == "dessert" else 0
            starts.append([dish["title"], f"{dinner - timedelta(minutes=dish['minutes'] + waits):%H:%M}"])
            lines = [[safe(line["name"]), str(line["quantity"])] for line in dish["ingredients"]]
            cards[dish["title"]] = build.Table(["Ingredient", "Grams"], lines)
        Presenter(agent, DECK).create({timetable: build.Table(["Dish", "Start"], starts), **cards})
        return words("done")
