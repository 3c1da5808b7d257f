"""Tools that find recipes, and keep one's own."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.recipes.pantry import derived, key_of, measured, quantities, stock
from deskwork.apps.recipes.tables import app, favourites, meals, recipes
from deskwork.apps.recipes.views import (
    Allergens,
    Course,
    Diet,
    Measure,
    Recipe,
    RecipeSummary,
    Servings,
)
from deskwork.world import Context, Id, Line, Page, PageNumber, PageSize, Row, Title, ToolError, given

Minutes = Annotated[int, Field(ge=1, le=100_000)]
Measures = Annotated[list[Measure], Field(min_length=1, max_length=60)]
Steps = Annotated[list[Line], Field(min_length=1, max_length=60)]
ORDERS = {"time": "minutes", "calories": "calories_per_serving", "cost": "cost_per_serving", None: "rowid"}


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    course: Course | None = None,
    diet: Diet | None = None,
    avoid: Allergens | None = None,
    max_minutes: Minutes | None = None,
    only: Literal["mine", "favourites"] | None = None,
    sort: Literal["time", "calories", "cost"] | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[RecipeSummary]:
    """Search the cookbook and your own recipes.

    Args:
        query: Words that must all occur in the title or the ingredients.
        avoid: Allergens that the dish must not have. `nuts` are tree nuts, and do not include `peanuts`.
        sort: Lowest first. Calories and cost are for one serving.
    """
    whose = {
        "mine": "owner = ?",
        "favourites": "id IN (SELECT recipe_id FROM recipes_favourites WHERE owner = ?)",
        None: "owner IS NULL OR owner = ?",
    }[only]
    found = (
        recipes.where(whose, ctx.user)
        .where_given("course = ?", course)
        .where_given("minutes <= ?", max_minutes)
        .where_given("? IN (SELECT value FROM json_each(diets))", diet)
        .matching(query)
    )
    for allergen in avoid or ():
        found = found.where("? NOT IN (SELECT value FROM json_each(allergens))", allergen)
    return ctx.db.page(RecipeSummary, found.order_by(ORDERS[sort]), page, page_size)


@app.tool()
def get_recipe(ctx: Context, recipe_id: Id, servings: Servings | None = None) -> Recipe:
    """Get a recipe with its ingredients and steps.

    Args:
        servings: Scale the ingredients to this many. Figures inside the steps stay as written.
    """
    recipe, pantry = visible_recipe(ctx, recipe_id), stock(ctx)
    servings = servings or recipe["servings"]
    lines = _lines(pantry, quantities(recipe, servings))
    return Recipe.model_validate(recipe | {"servings": servings, "ingredients": lines})


@app.tool(writes=True)
def create_recipe(
    ctx: Context,
    title: Title,
    course: Course,
    minutes: Minutes,
    servings: Servings,
    ingredients: Measures,
    steps: Steps,
) -> Recipe:
    """Save a recipe that only you see. Allergens, diets, calories and cost follow from the ingredients."""
    pantry = stock(ctx)
    basics = {"owner": ctx.user, "title": title, "course": course, "minutes": minutes, "steps": steps}
    row = ctx.db.insert(recipes, **basics, **composition(pantry, _amounts(pantry, ingredients), servings))
    return Recipe.model_validate(row)


@app.tool(writes=True)
def update_recipe(
    ctx: Context,
    recipe_id: Id,
    title: Title | None = None,
    course: Course | None = None,
    minutes: Minutes | None = None,
    servings: Servings | None = None,
    ingredients: Measures | None = None,
    steps: Steps | None = None,
) -> Recipe:
    """Change a recipe of your own. A list replaces the old one, and new `servings` rescale nothing."""
    _require_own(ctx, recipe_id)
    pantry = stock(ctx)
    lines = ingredients and _lines(pantry, _amounts(pantry, ingredients))
    changes = given(
        title=title, course=course, minutes=minutes, servings=servings, ingredients=lines, steps=steps
    )
    recipe = ctx.db.update(recipes, recipe_id, **changes)
    with ctx.side_effect():
        for table in (favourites, meals):
            ctx.db.all(f"UPDATE {table.name} SET title = ? WHERE recipe_id = ?", recipe["title"], recipe_id)
        facts = derived(pantry, quantities(recipe, recipe["servings"]), recipe["servings"])
        return Recipe.model_validate(ctx.db.update(recipes, recipe_id, **facts))


@app.tool(writes=True)
def delete_recipe(ctx: Context, recipe_id: Id) -> str:
    """Delete a recipe of your own for good. It also leaves your favourites and your meal plan."""
    recipe = _require_own(ctx, recipe_id)
    with ctx.side_effect():
        for table in (favourites, meals):
            ctx.db.all(f"DELETE FROM {table.name} WHERE recipe_id = ?", recipe_id)
    ctx.db.delete(recipes, recipe_id)
    return f"Deleted {recipe['title']}."


@app.tool(writes=True)
def set_favourite(ctx: Context, recipe_id: Id, favourite: bool = True) -> str:
    """Add a recipe to your favourites, or take it out. recipes_search lists them."""
    title = visible_recipe(ctx, recipe_id)["title"]
    held = ctx.db.first(favourites.where("owner = ? AND recipe_id = ?", ctx.user, recipe_id))
    if favourite and not held:
        ctx.db.insert(favourites, owner=ctx.user, recipe_id=recipe_id, title=title)
    elif held and not favourite:
        ctx.db.delete(favourites, held["id"])
    return f"{title} is {'among' if favourite else 'not among'} your favourites."


def visible_recipe(ctx: Context, recipe_id: int) -> Row:
    recipe = ctx.db.first(recipes.where("id = ? AND (owner IS NULL OR owner = ?)", recipe_id, ctx.user))
    if recipe is None:
        raise ToolError(f"There is no recipe with id {recipe_id}. Find it with recipes_search.")
    return recipe


def composition(pantry: Mapping[str, Row], amounts: Mapping[str, Decimal], servings: int) -> Row:
    return {"servings": servings, "ingredients": _lines(pantry, amounts)} | derived(pantry, amounts, servings)


def _require_own(ctx: Context, recipe_id: int) -> Row:
    recipe = visible_recipe(ctx, recipe_id)
    if recipe["owner"] is None:
        raise ToolError("The cookbook cannot be changed. Save your version with recipes_create_recipe.")
    return recipe


def _lines(pantry: Mapping[str, Row], amounts: Mapping[str, Decimal]) -> list[Row]:
    return [measured(pantry[key], quantity) for key, quantity in amounts.items()]


def _amounts(pantry: Mapping[str, Row], measures: list[Measure]) -> dict[str, Decimal]:
    amounts = {key_of(pantry, item.name): round(Decimal(str(item.quantity)), 2) for item in measures}
    if len(amounts) < len(measures):
        raise ToolError("An ingredient is listed twice. Give it once, with its whole quantity.")
    return amounts
