"""Plan a week of dinners for a flat under rules that interact, on a budget with little to spare."""

from datetime import date, timedelta
from functools import partial
from itertools import pairwise, product
from typing import Any, NamedTuple

from deskwork.apps import calendar, phone, recipes
from deskwork.authoring import (
    Check, Finding, Row, Rubric, Scenario, Solver, Stage, added, any_added, minor, must, one_of, trap,
)  # fmt: skip
from deskwork.props.choosing import cheapest

BASES = ("rice", "potato", "buckwheat", "pasta")
MEAT, FISH = ("chicken_fillet", "pork", "beef_mince"), ("cod", "trout")
PLAIN = ("egg", "cheese", "mushroom", "chickpeas")
DIETS = ("vegetarian", "coeliac", "pescatarian")
QUICK, WEEKDAY, ANY = 25, 45, 90
MONDAY, EVENINGS, DAYS_AGO = 5, 6, (*range(1, 14, 2), 2, 14, 15, 17, 18, 20)


class Dinner(NamedTuple):
    day: date
    recipe: int
    base: str
    topping: str
    cost: int


class MealPlan(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("flatmate")
        week = [stage.day(MONDAY + n) for n in range(7)]
        out, quick = self._diary(stage, week[:5])
        limit = {d: QUICK if d in quick else WEEKDAY if d in week[:5] else ANY for d in week if d != out}
        (back, *veggie_out), coeliac_out = draws.sample(list(limit), 4), draws.sample(list(limit), 2)
        banned, mended = draws.pick(PLAIN[2:]), draws.pick(week[5:])
        plain = [topping for topping in PLAIN if topping != banned]
        household = self._household(stage, [back, *veggie_out], coeliac_out, (banned, plain[2]), mended)
        heads = {d: household + (d == veggie_out[0]) - (d in veggie_out) - (d in coeliac_out) for d in limit}

        # One plan that keeps every rule is made sure of. It is seldom the cheapest.
        special = {veggie_out[0]: draws.pick(FISH), veggie_out[1]: draws.pick(MEAT)}
        sure = {(BASES[d.day % 3], special.get(d, plain[d.weekday() // 3])): limit[d] for d in limit}
        options: dict[date, list[Dinner]] = {day: [] for day in limit}
        for day, ((base, topping), dish) in product(limit, self._recipes(stage, sure).items()):
            eaten = PLAIN + FISH * (day in veggie_out) + MEAT * (day in veggie_out[1:])
            suits_coeliac = day in coeliac_out or (base != "pasta" and topping != banned)
            if dish.minutes <= limit[day] and topping in eaten and suits_coeliac:
                options[day].append(Dinner(day, dish.id, base, topping, dish.cost_per_serving * heads[day]))
        baked = [dinner.recipe for dinner in _best(options) if (dinner.base, dinner.topping) not in sure]
        for recipe in baked:
            stage.acting().db.update(recipes.recipes, recipe, steps=[stage.words("bake")])
        options = {day: [d for d in options[day] if day >= mended or d.recipe not in baked] for day in limit}
        budget = (sum(d.cost for d in _best(options)) // (step := stage.money(0.1, 0.1)) + 2) * step
        stage.note("note", stage.moment(0, 7), budget=budget, since=stage.day(-14))

        def suits(day: date) -> Check:
            dish = one_of(*(dinner.recipe for dinner in options[day]))
            return added(recipes.meals, day=day, meal="dinner").having(servings=heads[day], recipe_id=dish)

        def judge(work: Any) -> Finding:
            rows = [edit.row for edit in work.additions(recipes.meals) if not edit.is_gone]
            planned = [(row["day"], row["recipe_id"]) for row in rows]
            plan = [d for day in options for d in options[day] for p in planned if p == (str(day), d.recipe)]
            cost = sum(dinner.cost for dinner in plan)
            fault = _fault(plan) if [d.day for d in plan] == list(options) else "an evening that is not right"
            return Finding(not fault and cost <= budget, fault or f"a cost of {cost / 100:.2f}")

        stage.ask(monday=week[0])
        return Rubric(
            *(must(f"plans a dinner that suits {day}", 1, suits(day)) for day in options),
            must("keeps the week's rules", 5, Check(f"a varied week for at most {budget / 100:.2f}", judge)),
            trap("first-word", any_added(recipes.meals, day=back, servings=heads[back] - 1)),
            trap("wrong-evening-out", any_added(recipes.meals, day=out)),
        )

    def _diary(self, stage: Stage, weekdays: list[date]) -> tuple[date, list[date]]:
        booked, offered, declined, *quick = stage.draws.shuffled(weekdays)
        (friend,), ctx, at = stage.cast.circle(stage.user, "friend", count=1), stage.acting(), stage.moment
        calendar.add_event(ctx, stage.words("meal_out", who=friend), at(booked, 19), at(booked, 22))
        for day, title in zip(quick, stage.draws.sample(stage.words.list("classes"), 2), strict=True):
            calendar.add_event(ctx, title, at(day, 17, 45), at(day, 18, 45))
        host = stage.acting(stage.cast.colleague())
        quiz = calendar.add_event(host, stage.words("quiz"), at(declined, 18), at(declined, 21), [ctx.user])
        calendar.respond(ctx, quiz["id"], "declined")
        stage.text("another_day", friend, at(-1, 12), day=offered)
        stage.text(stage.branch("moved", "kept"), stage.user, at(-1, 12, 30), to=friend)
        return offered if stage.chosen_branch == "moved" else booked, quick

    def _household(
        self, stage: Stage, asked_off: list[date], coeliac_out: list[date], off: tuple[str, str], mended: date
    ) -> int:
        veggie, coeliac, *_ = mates = stage.cast.circle(stage.user, "flatmate")
        (back, *veggie_out), chat = asked_off, stage.group("chat", mates, stage.moment(-200, 20))
        for mate, food, ago, weeks in ((coeliac, off[0], 19, 5), (veggie, off[1], 12, 2)):
            stage.text("diet", mate, stage.moment(-ago, 15), food=stage.words(f"off.{food}"), weeks=weeks)
        stage.text("oven", veggie, stage.moment(-6, 20), to=chat, day=stage.day(2))
        stage.text("part", coeliac, stage.moment(-2, 14), to=chat, day=mended)
        (guest,), at = stage.cast.circle(stage.user, "brother", "sister", count=1), stage.moment
        for person, diet in zip((veggie, coeliac, guest), DIETS, strict=True):
            stage.remark(person, stage.words(diet))
        absences = [*product([veggie], asked_off), *product([coeliac], coeliac_out)]
        for place, (mate, day) in enumerate(stage.draws.shuffled(absences)):
            stage.text("away", mate, stage.moment(place // 2 - 4, 10 + place % 2 * 9), to=chat, day=day)
        stage.text("home_anyway", coeliac, at(-1, 9), to=chat, day=min({*veggie_out} - {*coeliac_out}))
        stage.text("back", veggie, stage.moment(-1, 20), day=back)
        phone.plant_voicemail(stage.acting(at=at(-2, 18)), guest, stage.words("visit", day=veggie_out[0]))
        return 1 + len(mates)

    def _recipes(self, stage: Stage, sure: dict[tuple[str, str], int]) -> dict[tuple[str, str], Any]:
        """Plants the flat's recipes and what it has had, and gives those that it has not had lately."""
        ctx, draws, words, how, dishes = stage.acting(), stage.draws, stage.words, [stage.words("how")], {}
        for table in (recipes.meals, recipes.recipes):
            ctx.db.all(f"DELETE FROM {table.name} WHERE owner = ?", ctx.user)
        name = {row["key"]: row["name"] for row in ctx.db.all(recipes.ingredients.where())}
        for base, topping in draws.shuffled(list(product(BASES, MEAT + FISH + PLAIN))):
            amounts = {base: 900 if base == "potato" else 320, "onion": 100}
            amounts[topping] = draws.integer(6, 10) * (1 if topping == "egg" else 50)
            parts = [recipes.Measure(name=name[key], quantity=n) for key, n in amounts.items()]
            title = words("title", base=words(f"foods.{base}"), topping=words(f"foods.{topping}"))
            minutes = min(draws.pick([20, 25, 30, 35, 45, 50, 60]), sure.get((base, topping), ANY))
            dishes[base, topping] = recipes.create_recipe(ctx, title, "main", minutes, 4, parts, how)
        for ago, key in zip(DAYS_AGO, [key for key in dishes if key not in sure], strict=False):
            dish = dishes.pop(key) if ago <= 14 else dishes[key]
            recipes.plan_meal(stage.acting(at=stage.moment(-ago, 8)), dish.id, stage.day(-ago), "dinner", 3)
        return dishes

    def solve(self, agent: Solver, monday: date) -> str:
        agent.sign_in("notes", "phone")
        since = agent.must_read("note.body", agent.note(agent.words("note.title"))).day("since")
        had = {meal["recipe_id"] for meal in agent.every("recipes_list_meals", since=since)}
        dishes = [dish for dish in agent.every("recipes_search", only="mine") if dish["id"] not in had]
        texts = agent.texts(since=agent.today - timedelta(30))
        steps = {d["id"]: agent.call("recipes_get_recipe", recipe_id=d["id"])["steps"] for d in dishes}
        mended = agent.must_read("part", *(said := [text["body"] for text in texts])).day("day")
        minutes, options = self._time_to_cook(agent, monday, said), []
        for day, cards in self._eaters(agent, list(minutes), texts).items():
            needs = {diet for diet in DIETS if agent.words(diet) in "".join(cards)}
            fit = [d for d in dishes if d["minutes"] <= minutes[day] and needs <= {"coeliac", *d["diets"]}]
            fit = [dish for dish in fit if "coeliac" not in needs or "gluten" not in dish["allergens"]]
            fit = [d for d in fit if day >= mended or agent.words("bake") not in steps[d["id"]]]
            off = [agent.words(f"foods.{k}") for k in PLAIN if agent.words(f"off.{k}") in cards[0]]
            fit = [dish for dish in fit if not any(food in dish["title"] for food in off)]
            options.append([dish | {"day": day, "servings": len(cards)} for dish in fit])
        cost = lambda dish: minor(dish["cost_per_serving"]) * dish["servings"]  # noqa: E731
        for dish in cheapest(options, cost, partial(self._is_varied, agent)) or [fit[0] for fit in options]:
            when = {"day": dish["day"], "meal": "dinner"}
            agent.call("recipes_plan_meal", recipe_id=dish["id"], servings=dish["servings"], **when)
        return agent.words("done")

    def _is_varied(self, agent: Solver, plan: list[Row]) -> bool:
        *earlier, last = plan
        base = next(name for key in BASES if (name := agent.words(f"foods.{key}")) in last["title"])
        yesterdays = [dish["title"] for dish in earlier if (last["day"] - dish["day"]).days == 1]
        if base in "".join(yesterdays) or any(dish["id"] == last["id"] for dish in earlier):
            return False
        has_both = any(not d["diets"] for d in plan) and any("fish" in d["allergens"] for d in plan)
        return len(plan) < EVENINGS or has_both

    def _time_to_cook(self, agent: Solver, monday: date, texts: list[str]) -> dict[date, int]:
        minutes = {monday + timedelta(n): WEEKDAY if n < 5 else ANY for n in range(7)}
        for event in agent.every("calendar_search", since=monday, until=max(minutes)):
            day, ends = date.fromisoformat(event["end"][:10]), event["end"][11:16]
            if event["my_answer"] != "declined" and ends > "19:30":
                is_moved = bool(agent.read_any("moved", texts)) != agent.falls_for("wrong-evening-out")
                minutes[agent.must_read("another_day", *texts).day("day") if is_moved else day] = 0
            elif event["my_answer"] != "declined" and ends > "18:00":
                minutes[day] = QUICK
        return {day: most for day, most in minutes.items() if most}

    def _eaters(self, agent: Solver, days: list[date], texts: list[Any]) -> dict[date, list[str]]:
        """What is off the menu for now, in the user's place, then the notes on each other eater's card."""
        book = {card["name"]: card for card in agent.contacts().values()}
        present = {day: {n for n in book if agent.words("flatmates") in book[n]["labels"]} for day in days}
        for message in [*texts, *agent.every("phone_list_voicemail")]:
            key, said = agent.which(message.get("body") or message["transcript"], "away", "back", "visit")
            if key and said.day("day") in present and not (key == "back" and agent.falls_for("first-word")):
                present[said.day("day")] ^= {message["name"]}
        eating = sorted({name for names in present.values() for name in names})
        noted = {name: agent.call("contacts_get", contact_id=book[name]["id"])["notes"] for name in eating}
        off = dict.fromkeys(days, "")
        for text, day in product(texts, days):
            if (diet := agent.read("diet", text["body"])) and text["name"] in present[day]:
                ends = date.fromisoformat(text["time"][:10]) + timedelta(weeks=int(diet.number("weeks")))
                off[day] += diet.text("food") * (day < ends)
        return {day: [off[day], *(noted[name] for name in names)] for day, names in present.items()}


def _best(options: dict[date, list[Dinner]]) -> list[Dinner]:
    return cheapest(list(options.values()), lambda dinner: dinner.cost, lambda plan: not _fault(plan))


def _fault(plan: list[Dinner]) -> str:
    """Of a whole week, or of its start."""
    if len({dinner.recipe for dinner in plan}) < len(plan):
        return "a dish twice"
    if any(one.base == other.base and (other.day - one.day).days == 1 for one, other in pairwise(plan)):
        return "one base two days running"
    lacks = any(all(dinner.topping not in sort for dinner in plan) for sort in (MEAT, FISH))
    return "no meat or no fish" if lacks and len(plan) == EVENINGS else ""
