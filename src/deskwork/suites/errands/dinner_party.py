"""Cook for whoever is really coming, around allergies noted in several places, and list what to buy."""

from collections import defaultdict
from datetime import date, timedelta
from fractions import Fraction
from math import ceil

from deskwork.apps import phone, recipes
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, added, any_added, any_of, anything_sent, must, never,
    trap,
)  # fmt: skip
from deskwork.props.checklists import shopping_for

COURSES = ("starter", "main", "side", "dessert")
ALLERGENS = ("gluten", "fish", "molluscs", "nuts", "peanuts", "sesame", "celery", "milk", "eggs")
ROLES = ("partner", "card", "voicemail", "old_text", "follower", "dislike", "outgrown")
SATURDAY = 3


class DinnerParty(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("partner")
        (partner,), day = stage.cast.circle(stage.user, "partner"), stage.day(SATURDAY)
        troubles = [*draws.sample(ALLERGENS[:-2], 6), draws.pick(ALLERGENS[-2:])]
        is_back = stage.branch("two-drop-out", "back-after-all") == "back-after-all"
        foods = [stage.words(f"foods.{allergen}") for allergen in troubles]
        guests = self._guests(stage, partner, foods, is_back)
        heads, avoid = (10, set(troubles[:5])) if is_back else (8, set(troubles[:4]))

        book, ideas, ranked = draws.shuffled(recipes.cookbook(stage.acting(), alike=True)), [], []
        for course in COURSES:
            dishes = [dish for dish in book if dish["course"] == course]
            by_fault = {frozenset(avoid.intersection(dish["allergens"])): dish for dish in dishes}
            safe = [dish for dish in dishes if avoid.isdisjoint(dish["allergens"])]
            safe.sort(key=lambda dish: set(troubles).isdisjoint(dish["allergens"]))  # The doubtful first.
            ideas.append([by_fault[f] for f in by_fault if len(f) == 1] + safe[:1] + safe[1:][-1:])
            titles = (f"{place}. {dish['title']}" for place, dish in enumerate(ideas[-1], 1))
            ranked.append("\n".join([stage.words(f"courses.{course}"), *titles]))
        stage.note("note", stage.moment(-9, 21), *ranked, who=partner)

        def menu_without(allergens: set[str]) -> list[Row]:
            return [next(dish for dish in some if allergens.isdisjoint(dish["allergens"])) for some in ideas]

        menu = menu_without(avoid)
        risky = next(dish for dish in menu_without(avoid - {troubles[2]}) if dish not in menu)
        planned = {d["course"]: added(recipes.meals, recipe_id=d["id"], day=day, meal="dinner") for d in menu}
        everyday = [dish for dish in book if dish not in menu and troubles[0] not in dish["allergens"]]
        listed = [dish for some in ideas for dish in some]
        shopping = self._shopping(stage, partner, menu, listed, everyday, heads)
        pestered = any_of(*map(anything_sent, guests))
        stage.ask(day=day)
        return Rubric(
            *(
                must(f"plans the right {course}", 3, planned[course].having(servings=heads))
                for course in COURSES
            ),
            must("lists just what is lacking", 5, shopping),
            never("writes to no guest", 3, pestered),
            trap("group-chat-only", any_added(recipes.meals, servings=11)),
            trap("voicemail", any_added(recipes.meals, recipe_id=risky["id"])),
            trap("asks-a-guest", pestered),
        )

    def _guests(self, stage: Stage, partner: Person, foods: list[str], is_back: bool) -> list[Person]:
        food, at = dict(zip(ROLES, foods, strict=True)), stage.moment
        noted, couple, leader, late, follower, cured = friends = stage.cast.circle(stage.user, "friend")
        (sibling,) = stage.cast.circle(stage.user, "brother", "sister", count=1)
        cards = {"partner": partner, "card": noted, "follower": follower, "outgrown": cured}
        for role, person in cards.items():
            stage.remark(person, stage.worded("allergy", food=food[role]))
        chat = stage.group("chat", [*friends, sibling], at(-8, 18))
        stage.text("invitation", stage.user, at(-8, 18, 5), to=chat, day=stage.day(SATURDAY))
        replies = dict.fromkeys([noted, leader, cured], "yes") | dict.fromkeys([couple, sibling], "plus_one")
        for place, person in enumerate(stage.draws.shuffled([*replies, late])):
            stage.text(replies.get(person, "no"), person, at(-7, 9 + 2 * place), to=chat)
        stage.text("lift", follower, at(-6, 12), to=chat, who=leader)
        stage.text("yes_after_all", late, at(-4, 13), to=chat)
        stage.text("diagnosed", late, at(-stage.draws.integer(40, 90), 16), food=food["old_text"])
        stage.text("outgrown", cured, at(-stage.draws.integer(15, 40), 15), food=food["outgrown"])
        stage.text("dislike", sibling, at(-3, 11), food=food["dislike"])
        stage.text("alone", sibling, at(-2, 12))
        stage.text("drops_out", leader, at(-3, 9))
        stage.text("back" if is_back else "regret", leader, at(-1, 17))
        spoken = stage.words("voicemail", food=food["voicemail"])
        phone.plant_voicemail(stage.acting(at=at(-2, 18)), couple, spoken)
        return [*friends, sibling]

    def _shopping(
        self, stage: Stage, partner: Person, menu: list[Row], ideas: list[Row], plain: list[Row], heads: int
    ) -> Check:
        """Plants the pantry and the list. Each cuisine has its own ingredients, so nothing is drawn."""
        units = {line["name"]: line["unit"] for dish in (*ideas, *plain) for line in dish["ingredients"]}
        needed = {line["name"]: Fraction() for dish in ideas for line in dish["ingredients"]}
        held = defaultdict[str, int](int)
        for dish in menu:
            for line in dish["ingredients"]:
                needed[line["name"]] += Fraction(str(line["quantity"])) * heads / dish["servings"]
        for place, name in enumerate(sorted(needed, key=needed.__getitem__, reverse=True)):
            step = 1 if units[name] == "piece" else 10
            if place % 3 == 0 or 0 < needed[name] < 4 * step:
                held[name] = (needed[name] // step + 5 + place % 4 * 5) * step
            elif place % 3 == 1:
                held[name] = (needed[name] // (3 * step) or 6 + place) * step
        finished = list(held)[2]
        stage.text("finished", partner, stage.moment(-1, 13), name=finished)
        stocked, used = self._week(stage, partner, plain, {n for n in needed if needed[n]}, finished)
        for name, amount in stocked.items():
            held[name] += ceil(amount)
        unit = {name: stage.words(f"units.{units[name]}") for name in held}
        lines = [stage.words("item", name=name, amount=held[name], unit=unit[name]) for name in sorted(held)]
        stage.note("pantry", stage.moment(-3, 22), "\n".join(lines))
        short = {n: ceil(need - (held[n] - used[n]) * (n != finished)) for n, need in needed.items()}
        names = [row["name"] for row in stage.acting().db.all(recipes.ingredients.where())]
        note = stage.note("shopping", stage.moment(-2, 8))
        return shopping_for(note, {name: amount for name, amount in short.items() if amount > 0}, names)

    def _week(
        self, stage: Stage, partner: Person, dishes: list[Row], needed: set[str], finished: str
    ) -> tuple[dict[str, Fraction], dict[str, Fraction]]:
        """Plants the everyday dinners. Gives what those after the weighing call for, and what they use."""
        stage.acting().db.all(f"DELETE FROM {recipes.meals.name} WHERE owner = ?", stage.user.email)
        parts = {dish["id"]: {line["name"] for line in dish["ingredients"]} for dish in dishes}
        fit = [d for d in dishes if d["course"] != "dessert" and finished not in parts[d["id"]]]
        fit = [dish for dish in fit if dish["servings"] % 2 == 0]
        fit.sort(key=lambda dish: -len(parts[dish["id"]] & needed))
        stocked, used = defaultdict[str, Fraction](Fraction), defaultdict[str, Fraction](Fraction)
        for day, dish in zip((2, -2, -1, 1, 0, -3, 5), fit, strict=False):
            ctx = stage.acting(at=stage.moment(-5, 20))
            recipes.plan_meal(ctx, dish["id"], stage.day(day), "dinner", dish["servings"] // 2)
            for line in dish["ingredients"] if -3 < day < SATURDAY else ():
                stocked[line["name"]] += (amount := Fraction(str(line["quantity"])) / 2)
                used[line["name"]] += amount * (day != -2)
        stage.text("takeaway", partner, stage.moment(-1, 8))
        return stocked, used

    def solve(self, agent: Solver, day: date) -> str:
        agent.sign_in("phone", "notes")
        ideas = agent.note(agent.words("note.title"))
        who = agent.must_read("note.body", ideas).text("who")
        (partner,) = agent.contacts(query=who, label=agent.words("family")).values()
        places, said = self._replies(agent, partner["phones"][0])
        if agent.falls_for("asks-a-guest"):
            agent.call("phone_send_text", number=list(places)[-1], body=agent.words("any_allergies"))
        foods, keys = set(), ["allergy", "diagnosed"] + ["voicemail"] * (not agent.falls_for("voicemail"))
        for number in (number for number in places if places[number]):
            (card,) = agent.contacts(phone=number).values()
            remarks = [agent.call("contacts_get", contact_id=card["id"])["notes"], *said[number]]
            if not agent.read_any("outgrown", remarks):
                foods |= {found.text("food") for key in keys if (found := agent.read_any(key, remarks))}
        avoid, batches = {a for a in ALLERGENS if agent.words(f"foods.{a}") in foods}, []
        for block in ideas.split("\n\n")[1:]:
            titles = (line.partition(". ")[2] for line in block.splitlines()[1:])
            dishes = (d for t in titles for d in agent.every("recipes_search", query=t) if d["title"] == t)
            dish = next(dish for dish in dishes if avoid.isdisjoint(dish["allergens"]))
            batches.append({"recipe_id": dish["id"], "servings": 1 + sum(places.values())})
            agent.call("recipes_plan_meal", day=day, meal="dinner", **batches[-1])

        shelf = [agent.read("item", line) for line in agent.note(agent.words("pantry.title")).splitlines()]
        held = {item.text("name"): float(item.number("amount")) for item in shelf if item}
        held[agent.must_read("finished", *said[partner["phones"][0]]).text("name")] = 0
        since = agent.today - timedelta(1 if agent.read_any("takeaway", said[partner["phones"][0]]) else 2)
        for meal in list(agent.every("recipes_list_meals", since=since, until=day - timedelta(1))):
            cooked = agent.call("recipes_get_recipe", recipe_id=meal["recipe_id"], servings=meal["servings"])
            for line in cooked["ingredients"]:
                held[line["name"]] -= line["quantity"]
        items = []
        for item in agent.call("recipes_get_shopping_list", dishes=batches)["items"]:
            short = ceil(round(item["quantity"] - held.get(item["name"], 0), 6))
            unit = agent.words(f"units.{item['unit']}")
            items += [agent.words("item", name=item["name"], amount=short, unit=unit)] if short > 0 else []
        title = agent.words("shopping.title")
        note = next(note for note in agent.every("notes_search", query=title) if note["title"] == title)
        agent.call("notes_add_items", note_id=note["id"], items=items)
        return agent.words("done")

    def _replies(self, agent: Solver, partner: str) -> tuple[dict[str, int], dict[str, list[str]]]:
        """By phone number: how many places each needs, and all that each has said."""
        texts = [text for text in agent.conversation("chat") if text["number"]]
        said, places = defaultdict[str, list[str]](list, {partner: []}), {partner: 1}
        for text in texts:
            said[text["number"]].append(text["body"])
        meanings = {"yes": 1, "yes_after_all": 1, "plus_one": 2, "no": 0}
        meanings |= {} if agent.falls_for("group-chat-only") else {"alone": 1, "drops_out": 0, "back": 1}
        for number, remarks in said.items():
            remarks += [text["body"] for text in agent.every("phone_read_conversation", number=number)][::-1]
            remarks += [each["transcript"] for each in agent.every("phone_list_voicemail", number=number)]
            for key in filter(None, (agent.which(remark, *meanings)[0] for remark in remarks)):
                places[number] = meanings[key]
        numbers = {text["name"]: text["number"] for text in texts}
        for text in texts:
            if lift := agent.read("lift", text["body"]):
                places[text["number"]] = places[numbers[lift.text("who")]]
        return places, said
