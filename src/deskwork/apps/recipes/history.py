"""The cookbook, and what the staff have saved and planned."""

import tomllib
from collections.abc import Iterator, Mapping
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import get_args

from deskwork.apps import people
from deskwork.apps.recipes.dishes import composition
from deskwork.apps.recipes.pantry import quantities, stock
from deskwork.apps.recipes.tables import app, favourites, ingredients, meals, recipes
from deskwork.apps.recipes.views import Allergen, Course, Diet
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
DISHES = Phrasebook(Path(__file__).with_name("dishes.toml"))
RULED_OUT_BY = {
    "vegan": {"meat", "fish", "crustaceans", "molluscs", "milk", "eggs", "animal"},
    "vegetarian": {"meat", "fish", "crustaceans", "molluscs"},
    "pescatarian": {"meat"},
}
MEAL_TIMES = {"breakfast": "breakfast", "soup": "lunch", "starter": "lunch"}


def cookbook(ctx: Context, *, alike: bool = False) -> list[Row]:
    """For scenarios: the dishes in order. Each place has the same course and diets in every language.

    `alike` leaves out the last few, so that each place has the same allergens too.
    """
    dishes = ctx.db.all(recipes.where("owner IS NULL"))
    return dishes[: -len(DISHES(ctx.language).list("national"))] if alike else dishes


@app.history
def dishes_and_plans(ctx: Context) -> None:
    ctx.db.insert_many(ingredients, _ingredients(ctx))
    pantry = stock(ctx)
    ctx.db.insert_many(recipes, _dishes(ctx, pantry))
    dishes, draws = cookbook(ctx), ctx.draws
    liked, planned, own = [], [], []
    for person in people.employees(ctx):
        tastes = draws.sample(dishes, draws.integer(2, 9))
        saved = [{"owner": person.email, "recipe_id": dish["id"], "title": dish["title"]} for dish in tastes]
        liked += saved
        if draws.chance(0.25):
            own.append(_lighter(ctx, pantry, tastes[0]) | {"owner": person.email})
        # Plans stop at today: the days ahead are left to scenarios.
        for days_ago in sorted(draws.sample(range(1, 29), draws.pick([0, 0, 6, 12, 20])), reverse=True):
            choice = draws.integer(0, len(tastes) - 1)
            when = {"day": ctx.today - timedelta(days_ago), "servings": draws.integer(2, 4)}
            planned.append(
                saved[choice] | when | {"meal": MEAL_TIMES.get(tastes[choice]["course"], "dinner")}
            )
    ctx.db.insert_many(recipes, own)
    ctx.db.insert_many(favourites, liked)
    ctx.db.insert_many(meals, planned)


def _ingredients(ctx: Context) -> Iterator[Row]:
    aisles = tomllib.loads(Path(__file__).with_name("ingredients.toml").read_text(encoding="utf-8"))
    for aisle, shelf in aisles.items():
        for key, (en, ru, zh, calories, pence, listed) in shelf.items():
            tags = listed.split()
            yield {
                "key": key,
                "name": {"en": en, "ru": ru, "zh": zh}[ctx.language.code],
                "aisle": aisle,
                "unit": next((unit for unit in ("ml", "piece") if unit in tags), "g"),
                "calories": calories,
                "price": pence * ctx.language.price_level,
                "allergens": [allergen for allergen in get_args(Allergen) if allergen in tags],
                "diets": [diet for diet in get_args(Diet) if RULED_OUT_BY[diet].isdisjoint(tags)],
            }


def _dishes(ctx: Context, pantry: Mapping[str, Row]) -> Iterator[Row]:
    for heading in (*get_args(Course), "national"):
        for dish in DISHES(ctx.language).list(heading):
            title, minutes, servings, listed, steps = dish.split(" | ")
            amounts = {key: Decimal(quantity) for key, quantity in map(str.split, listed.split(", "))}
            yield {
                "title": title,
                "course": "main" if heading == "national" else heading,
                "minutes": int(minutes),
                "steps": steps.split(" / "),
            } | composition(pantry, amounts, int(servings))


def _lighter(ctx: Context, pantry: Mapping[str, Row], dish: Row) -> Row:
    """Someone's own version of a dish, with half the salt and sugar."""
    servings = dish["servings"]
    amounts = {
        key: quantity / 2 if key in ("salt", "sugar", "rock_sugar") else quantity
        for key, quantity in quantities(dish, servings).items()
    }
    kept = {column: dish[column] for column in ("course", "minutes", "steps")}
    title = WORDS(ctx.language)("variant", title=dish["title"])
    return kept | {"title": title} | composition(pantry, amounts, servings)
