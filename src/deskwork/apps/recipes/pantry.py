"""Ingredients, and all that follows from them: allergens, diets, calories and cost."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import get_args

from deskwork.apps.recipes.tables import app, ingredients
from deskwork.apps.recipes.views import Allergen, Allergens, Diet, Ingredient
from deskwork.config.errors import did_you_mean
from deskwork.language.folding import fold
from deskwork.world import Context, Line, Page, PageNumber, PageSize, Row, ToolError

# Each may stand in for the others of its group, weight for weight.
ALIKE = (
    "butter margarine lard", "milk soya_milk coconut", "cream coconut", "sour_cream yoghurt",
    "mayonnaise sour_cream", "flour rice_flour", "starch rice_flour", "crumbs oats almonds",
    "pasta noodles rice_noodles", "barley rice buckwheat millet", "oats millet", "soy_sauce tamari",
    "walnuts almonds peanuts seeds", "sesame seeds", "honey syrup", "sugar rock_sugar", "raisins prunes",
    "beef lamb pork", "pork chicken_fillet tofu", "beef_mince pork_mince", "bacon ham", "prawns tofu",
    "cod trout carp croaker", "mussels clams", "mushroom shiitake", "onion leek", "apple pear",
    "spinach sorrel watercress pak_choi", "cabbage red_cabbage", "parsley dill coriander", "curry masala",
    "vinegar cider_vinegar", "chickpeas beans", "lentils split_peas mung", "carrot swede pumpkin",
    "celery pepper",
)  # fmt: skip


@app.tool()
def list_ingredients(
    ctx: Context, query: Line = "", page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Ingredient]:
    """List the ingredients that recipes can use. Calories and price are for a kilogram, a litre or a piece.

    Args:
        query: Part of the name.
    """
    found = [row for row in stock(ctx).values() if not query or fold(query) in fold(row["name"])]
    return Page.cut_from(found, page, page_size, Ingredient.model_validate)


@app.tool()
def list_substitutes(
    ctx: Context, ingredient: Line, diet: Diet | None = None, avoid: Allergens | None = None
) -> list[Ingredient]:
    """List what can replace an ingredient in the same quantity.

    Args:
        ingredient: Its name, as in a recipe.
        avoid: Allergens that the substitute must not have.
    """
    pantry = stock(ctx)
    others = [pantry[key] for key in substitutes(key_of(pantry, ingredient))]
    return [
        Ingredient(**other)
        for other in others
        if diet in (None, *other["diets"]) and set(avoid or ()).isdisjoint(other["allergens"])
    ]


def substitutes(key: str) -> list[str]:
    groups = [group for group in map(str.split, ALIKE) if key in group]
    return list(dict.fromkeys(other for group in groups for other in group if other != key))


def stock(ctx: Context) -> dict[str, Row]:
    return {row["key"]: row for row in ctx.db.all(ingredients.where())}


def key_of(pantry: Mapping[str, Row], name: str) -> str:
    keys: dict[str, str] = {fold(row["name"]): key for key, row in pantry.items()}
    if fold(name) not in keys:
        near = did_you_mean(fold(name), keys)
        raise ToolError(f"There is no ingredient {name!r}.{near} Find it with recipes_list_ingredients.")
    return keys[fold(name)]


def measured(ingredient: Row, quantity: Decimal) -> Row:
    """A line of a recipe, to two decimals."""
    hundredths = _whole(quantity * 100)
    shown = hundredths / 100 if hundredths % 100 else hundredths // 100
    return {column: ingredient[column] for column in ("key", "name", "unit")} | {"quantity": shown}


def quantities(recipe: Row, servings: int) -> dict[str, Decimal]:
    lines = recipe["ingredients"]
    return {line["key"]: Decimal(str(line["quantity"])) * servings / recipe["servings"] for line in lines}


def worth(ingredient: Row, column: str, quantity: Decimal) -> int:
    """The `calories` or the `price` of a quantity."""
    return _whole(quantity * ingredient[column] / (1 if ingredient["unit"] == "piece" else 1000))


def allergens_of(used: Iterable[Row]) -> list[Allergen]:
    present = {allergen for ingredient in used for allergen in ingredient["allergens"]}
    return [allergen for allergen in get_args(Allergen) if allergen in present]


def derived(pantry: Mapping[str, Row], amounts: Mapping[str, Decimal], servings: int) -> Row:
    """The columns of a recipe that its ingredients decide."""
    used = [pantry[key] for key in amounts]

    def per_serving(column: str) -> int:
        return _whole(Decimal(sum(worth(row, column, amounts[row["key"]]) for row in used)) / servings)

    return {
        "ingredient_names": ", ".join(row["name"] for row in used),
        "allergens": allergens_of(used),
        "diets": [diet for diet in get_args(Diet) if all(diet in row["diets"] for row in used)],
        "calories_per_serving": per_serving("calories"),
        "cost_per_serving": per_serving("price"),
    }


def _whole(number: Decimal) -> int:
    return int(number.to_integral_value(ROUND_HALF_UP))
