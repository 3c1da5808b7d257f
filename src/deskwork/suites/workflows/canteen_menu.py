"""Mend next week's canteen plan for a delivery that will not come, and bring the printed menu up to date."""

import re
from datetime import date, timedelta
from typing import Any

from deskwork.apps import recipes
from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_added, build, corrected, gate, must, never,
    removed, satisfying, stating, trap,
)  # fmt: skip

MENU, MONDAY = "menu.docx", date(2026, 6, 15)
LAST_MONDAY = MONDAY - timedelta(7)
# Letters that have no look-alike in Russian.
CODES = {"gluten": "G", "milk": "L", "eggs": "J", "fish": "F", "mustard": "S", "molluscs": "W"}
# What is missing, and on how many weekdays.
SHORTAGES = {"no-fish": ("fish", 5), "no-eggs-till-thursday": ("eggs", 3), "no-eggs": ("eggs", 5)}


def _codes(allergens: list[str]) -> str:
    return ", ".join(CODES[allergen] for allergen in allergens) or "—"


def _marked(codes: str) -> Any:
    """Just these letters, in any order."""
    return satisfying(codes, lambda text: set(re.findall("[A-Z]", text)) == set(codes.split(", ")))


class CanteenMenu(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("operations")
        (missing, days), ctx = SHORTAGES[stage.branch(*SHORTAGES)], stage.acting(at=stage.moment(-9, 10))
        cook, supplier = (
            stage.cast.colleague("operations"),
            stage.cast.firm(words("firm"), "orders@dale.example"),
        )
        # These have the same allergens in every language's cookbook.
        mains = ctx.db.all(recipes.recipes.where("owner IS NULL AND course = 'main'").order_by("rowid"))[:13]
        early, late, hidden = draws.shuffled([dish for dish in mains if missing in dish["allergens"]])
        # Whether shellfish is fish could be argued, so that dish stays out of next week.
        *choice, shellfish = (
            dish for dish in mains if dish["allergens"] and missing not in dish["allergens"]
        )
        *kept, first, second = draws.shuffled(choice)
        repeat, *plain = draws.shuffled([dish for dish in mains if not dish["allergens"]])
        planned = [*draws.shuffled([early, *kept[:2]]), *draws.shuffled([late, kept[2]])]
        served = draws.shuffled([repeat, shellfish, *plain])

        for row in ctx.db.all(recipes.meals.where("owner = ? AND day >= ?", ctx.user, LAST_MONDAY)):
            ctx.db.delete(recipes.meals, row["id"])
        meals = [
            recipes.plan_meal(ctx, dish["id"], monday + timedelta(n), "lunch", draws.integer(40, 80, 5))
            for monday, week in ((LAST_MONDAY, served), (MONDAY, planned))
            for n, dish in enumerate(week)
        ][5:]
        reserves = [*draws.shuffled([hidden, repeat]), first, second]
        listed = "\n".join(f"{n}. {dish['title']}" for n, dish in enumerate(reserves, 1))
        stage.mail("reserves", cook, stage.moment(-30, 14), dishes=listed)
        thread = stage.mail("shortage", supplier, stage.moment(-2, 8), goods=words(missing))
        update = "sooner" if days < 5 else "no-sooner"
        stage.mail(update, supplier, stage.moment(-1, 16), after=thread, day=MONDAY + timedelta(3))
        rows = [
            [day, dish["title"], _codes(dish["allergens"])]
            for day, dish in zip(words.list("days"), served, strict=True)
        ]
        blocks: list[build.Title | build.Table | str] = [
            build.Title(words("title"), words("week", day=LAST_MONDAY)),
            build.Table(words.list("columns"), rows),
            words("key"),
        ]
        stage.file(MENU, build.Report(blocks, lang=words.language.code, theme=draws.pick(build.THEMES)))
        stage.ask(cook=cook)

        menu, spare, rules = Deliverable(MENU, made_from=MENU), [first, second], []
        week, table = menu.select(role="subtitle"), menu.select(kind="table")
        traps = []
        for n, meal in enumerate(meals):
            dish = planned[n]
            if missing in dish["allergens"] and n < days:
                dish = spare.pop(0)
                new = {"recipe_id": dish["id"], "day": meal.day, "meal": "lunch", "servings": meal.servings}
                rules.append(must(f"replans {meal.day}", 5, corrected(recipes.meals, meal.id, **new)))
            elif dish is late:
                traps.append(trap("first-notice", removed(recipes.meals, meal.id)))
            marks = _marked(_codes(dish["allergens"]))
            cells = table.cell(f"B{n + 2}").shows(dish["title"]), table.select(range=f"C{n + 2}").says(marks)
            rules.append(must(f"prints the dish and allergens for {meal.day}", 1, all_of(*cells)))
        allowed = week.may_change("text"), table.select(range="B2:C6").may_change("text")
        return Rubric(
            gate("the menu can be edited", menu.is_editable()),
            must("dates the menu", 1, week.says(stating(MONDAY, rivals=[LAST_MONDAY]))),
            *rules,
            never("leaves the rest of the menu alone", 1, menu.changed_outside(*allowed)),
            trap("same-shortage", any_added(recipes.meals, recipe_id=hidden["id"])),
            trap("served-this-week", any_added(recipes.meals, recipe_id=repeat["id"])),
            *traps,
        )

    def solve(self, agent: Solver, cook: str) -> str:
        words, language = agent.words, agent.words.language
        monday = agent.today + timedelta(7 - agent.today.weekday())
        notices = [mail["body"] for mail in agent.mails(query=words("shortage.subject"))]
        goods = agent.must_read("shortage.body", *notices).text("goods")
        missing, back = "fish" if goods == words("fish") else "eggs", monday + timedelta(7)
        if (sooner := agent.read_any("sooner.body", notices)) and not agent.falls_for("first-notice"):
            back = sooner.day("day")
        cookbook = list(agent.every("recipes_search", course="main", page_size=50))
        by_id = {dish["id"]: dish for dish in cookbook}
        meals = list(
            agent.every("recipes_list_meals", since=monday - timedelta(7), until=monday + timedelta(4))
        )
        note = next(agent.mails(sender=agent.address_of(cook), query=words("reserves.subject")))["body"]
        reserves = (
            dish
            for title in re.findall(r"(?m)^\d\. (.+)$", note)
            for dish in cookbook
            if dish["title"] == title
            if missing not in dish["allergens"] or agent.falls_for("same-shortage")
            if title not in [meal["title"] for meal in meals] or agent.falls_for("served-this-week")
        )
        cells: list[Any] = []
        for row, meal in enumerate((meal for meal in meals if meal["day"] >= str(monday)), 2):
            dish = by_id[meal["recipe_id"]]
            if missing in dish["allergens"] and meal["day"] < str(back):
                dish, same = next(reserves), {key: meal[key] for key in ("day", "meal", "servings")}
                agent.call("recipes_remove_meal", meal_id=meal["id"])
                agent.call("recipes_plan_meal", recipe_id=dish["id"], **same)
            texts = {"B": dish["title"], "C": _codes(dish["allergens"])}
            cells += [{"cells": f"{column}{row}", "text": text} for column, text in texts.items()]
        block = re.findall(r"(?i)\[(\d+)\] \(?table", agent.call("word_read", path=MENU))[0]
        agent.call("word_edit_table", path=MENU, table=int(block), cells=cells)
        dates = {"old": language.day(monday - timedelta(7), "year"), "new": language.day(monday, "year")}
        agent.call("word_replace", path=MENU, replacements=[dates])
        return words("done")
