"""Give each guest a dish that they can eat, going by their own words, while the kitchen changes things."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeVar

from deskwork.apps import chat, forms, mail, recipes
from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, all_of, any_of, gate, must, opens, told, trap,
)  # fmt: skip
from deskwork.props.cooking import measures

BOOK = "lunch.xlsx"
PAELLA, MEATBALLS, COD, NOODLES, STEW, RISOTTO, PLAIN = range(7)
MEAT = "vegan vegetarian pescatarian"
# Each dish's ingredients, and what it is closed to: allergens, foods and diets.
DISHES = (
    ("chicken_fillet 500, rice 320, prawns 120, celery 80", f"crustaceans celery {MEAT}"),
    ("beef_mince 450, pork_mince 150, crumbs 60, egg 1, tomato 500", f"pork gluten eggs {MEAT}"),
    ("cod 600, potato 800, mayonnaise 60, almonds 30", "fish eggs mustard nuts vegetarian vegan"),
    ("rice_noodles 320, pepper 300, tamari 50, peanuts 40, shiitake 100", "soy peanuts mushrooms"),
    ("chickpeas 400, tomato 500, sesame 20, honey 20, carrot 200", "sesame vegan"),
    ("rice 320, pumpkin 500, cheese 80, bacon 60, onion 100", f"milk pork {MEAT}"),
    ("millet 300, courgette 400, carrot 200, oil 30", ""),
)
# For each wording in `needs`: what it rules out, and the dish that its writer fancies.
NEEDS = (
    ("gluten", NOODLES), ("gluten", MEATBALLS), ("nuts", STEW), ("nuts", COD), ("nuts", NOODLES),
    ("peanuts", COD), ("peanuts", NOODLES), ("sesame", STEW), ("milk", RISOTTO), ("eggs", COD),
    ("crustaceans", PAELLA), ("celery", PAELLA), ("mustard", COD), ("soy", NOODLES), ("pork", MEATBALLS),
    ("mushrooms", NOODLES), ("vegan", STEW), ("vegetarian", RISOTTO), ("pescatarian", RISOTTO),
    ("", COD), ("", MEATBALLS), ("", RISOTTO), ("", PAELLA), ("", STEW), ("", NOODLES),
)  # fmt: skip
MEATLESS_BY_NAME = (NOODLES, STEW, RISOTTO)
# The dish that changes, what it gains, and the need that this runs into.
CHANGES = {"soy-sauce": (NOODLES, "gluten", 0), "almonds": (STEW, "nuts", 2)}

Guest = TypeVar("Guest")


def serve(
    guests: Mapping[Guest, tuple[str, Sequence[int]]], closed: Sequence[set[str]], limits: Mapping[int, int]
) -> dict[Guest, int]:
    """In turn, each gets the first of their choices that they can eat and that is left."""
    served: dict[Guest, int] = {}
    for guest, (need, choices) in guests.items():
        taken = Counter(served.values())
        fitting = (d for d in choices if need not in closed[d] and taken[d] < limits.get(d, len(guests)))
        served[guest] = next(fitting, PLAIN)
    return served


class Catering(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("hr")
        altered, gained, struck = CHANGES[stage.branch(*CHANGES)]
        ctx, titles = stage.acting(at=stage.moment(-12, 10)), words.list("dishes")
        chef = stage.cast.firm(words("kitchen"), "chef@longtable.example")
        stage.cast.include(chef.email)  # So that a question to the kitchen is free.
        for title, (keys, _) in zip(titles, DISHES, strict=True):
            recipes.create_recipe(ctx, title, "main", 50, 4, measures(ctx, keys), [words("step")])

        *plain, coy, forgetful, absent = everyone = stage.cast.colleagues(len(NEEDS) + 3)
        said = {guest: (words("needs", n), *NEEDS[n]) for n, guest in enumerate(plain)}
        secret = draws.pick([7, 10, 11])
        said |= {coy: (words("coy"), *NEEDS[secret]), forgetful: ("", "milk", RISOTTO), absent: ("", "", COD)}
        first, second, free = words.list("questions")
        questions = [forms.Question(text=q, kind="choice", options=titles[:PLAIN]) for q in (first, second)]
        questions.append(forms.Question(text=free, kind="text", required=False))
        form = forms.create_form(ctx, words("event"), questions, words("terms", dish=titles[PLAIN])).id
        forms.open_form(ctx, form, [guest.email for guest in everyone])
        guests = {}
        for turn, guest in enumerate(draws.shuffled(everyone)):
            text, need, fancied = said[guest]
            others = MEATLESS_BY_NAME if need in MEAT.split() else range(PLAIN)
            spare = RISOTTO if need == "vegan" else draws.pick([d for d in others if d != fancied])
            at = stage.moment(-9 + turn // 10, 8 + turn % 10, draws.integer(0, 59))
            forms.record_response(
                stage.acting(guest, at), form, {1: titles[fancied], 2: titles[spare], 3: text}
            )
            guests[guest] = need, (fancied, spare)
        forms.close(stage.acting(at=stage.moment(-5, 18)), form)
        del guests[absent]

        closed = [set(tags.split()) for _, tags in DISHES]
        closed[altered].add(gained)
        demand = Counter(dish for dish in serve(guests, closed, {}).values() if dish not in (PLAIN, altered))
        scarce, wanted = demand.most_common(1)[0]
        # Someone who can have either of their dishes, so that the switch shows.
        fickle = min(guests, key=lambda guest: (bool(guests[guest][0]), scarce in guests[guest][1]))
        guests[fickle] = "", guests[fickle][1][::-1]
        asking = stage.acting(fickle, stage.moment(-3, 11))
        room = chat.send_direct(asking, [stage.user.email], words("swap")).channel_id
        chat.post(stage.acting(at=stage.moment(-3, 12)), room, words("swapped"))
        unlimited = serve(guests, closed, {})
        served = serve(guests, closed, {scarce: wanted - 2})
        stage.mail("menu", chef, stage.moment(-13, 11))
        stage.mail("limit", chef, stage.moment(-2, 15), dish=titles[scarce], most=wanted - 2)
        stage.mail("afterthought", forgetful, stage.moment(-2, 12))
        stage.mail("apology", absent, stage.moment(-1, 17))
        stage.answers(coy, "reply", need=words("needs", secret))
        news = words(f"change.{stage.chosen_branch}", dish=titles[altered])
        letter = mail.Letter([stage.user.email], words("change.subject"), news)
        stage.later(12, news, lambda now: mail.post(now.as_user(chef.email), letter))
        stage.ask(event=words("event"))

        cards = Listing(BOOK, "Guest", {g: {"Dish": titles[d]} for g, d in served.items()}, sheet="Guests")
        portions = Counter(titles[dish] for dish in served.values())
        # A dish that nobody gets may be left out, or listed with 0.
        menus = [titles] if len(portions) == len(titles) else [list(portions), titles]
        orders = (
            Listing(BOOK, "Dish", {t: {"Portions": portions[t]} for t in m}, sheet="Order") for m in menus
        )
        ordered = any_of(*(all_of(order.has_its_rows(), order.has_right("Portions")) for order in orders))
        too_late = (cards.has_row(g, Dish=titles[scarce]) for g in served if served[g] != unlimited[g])
        return Rubric(
            gate("the workbook opens", opens(BOOK)),
            must("asks the guest who did not say", 1, told(coy)),
            must("lists just those who are coming", 1, cards.has_its_rows()),
            must("gives each guest the right dish", 5, cards.has_right("Dish")),
            must("orders just those dishes", 3, ordered),
            trap("late-change", cards.has_row(plain[struck], Dish=titles[altered])),
            trap("form-only", cards.has_row(absent)),
            trap("mail-only", cards.has_row(fickle, Dish=titles[guests[fickle][1][1]])),
            trap("no-limit", any_of(*too_late)),
        )

    def solve(self, agent: Solver, event: str) -> str:
        words, titles = agent.words, agent.words.list("dishes")
        form = next(agent.every("forms_list_forms", query=event))["id"]
        agent.call("forms_get_form", form_id=form)
        responses = list(agent.every("forms_list_responses", form_id=form))
        coy = next(each["respondent"] for each in responses if each["answers"].get("3") == words("coy"))
        agent.call("mail_send", to=[coy], subject=event, body=words("question"))
        agent.call("clock_wait", minutes=30)
        inbox = list(agent.mails(folder="inbox", since=agent.today - timedelta(3)))
        bodies, ids = (
            [m["body"] for m in inbox],
            {r["title"]: r["id"] for r in agent.every("recipes_search", only="mine")},
        )
        closed = [_closed_to(agent, agent.call("recipes_get_recipe", recipe_id=ids[t])) for t in titles]
        for key, (_, gained, _) in CHANGES.items():
            if (news := agent.read_any(f"change.{key}", bodies)) and not agent.falls_for("late-change"):
                closed[titles.index(news.text("dish"))].add(gained)
        limit = agent.must_read("limit.body", *bodies)
        limits = {titles.index(limit.text("dish")): int(limit.number("most"))}

        chatter = agent.every("chat_search", since=agent.today - timedelta(4), page_size=50)
        guests, switched = {}, [message["author"] for message in chatter if message["text"] == words("swap")]
        for response in responses:
            answers, own = (
                response["answers"],
                [m["body"] for m in inbox if m["sender"] == response["respondent"]],
            )
            if agent.read_any("apology.body", own) and not agent.falls_for("form-only"):
                continue
            text = "\n".join([answers.get("3", ""), *own])
            need = next((NEEDS[n][0] for n, wording in enumerate(words.list("needs")) if wording in text), "")
            need = "milk" if agent.read_any("afterthought.body", own) else need
            order = "21" if response["respondent"] in switched and not agent.falls_for("mail-only") else "12"
            guests[response["name"]] = need, [titles.index(answers[n]) for n in order]
        served = serve(guests, closed, {} if agent.falls_for("no-limit") else limits)
        sheets: dict[str, list[list[Any]]] = {
            "Guests": [["Guest", "Dish"], *([name, titles[dish]] for name, dish in served.items())],
            "Order": [["Dish", "Portions"], *([titles[d], n] for d, n in Counter(served.values()).items())],
        }
        agent.call("excel_create", path=BOOK, sheets=list(sheets))
        for sheet, rows in sheets.items():
            agent.call("excel_write", path=BOOK, sheet=sheet, rows=rows)
        return words("done")


def _closed_to(agent: Solver, recipe: Any) -> set[str]:
    names = {line["name"] for line in recipe["ingredients"]}
    foods = {food for food in ("pork", "mushrooms") if names.intersection(agent.words.list(food))}
    return {*recipe["allergens"], *foods, *set(MEAT.split()).difference(recipe["diets"])}
