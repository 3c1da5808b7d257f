"""Tools for the meal plan and the shopping."""

from collections import defaultdict
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from deskwork.apps.recipes.dishes import visible_recipe
from deskwork.apps.recipes.pantry import allergens_of, measured, quantities, stock, worth
from deskwork.apps.recipes.tables import app, meals
from deskwork.apps.recipes.views import Batch, Meal, MealTime, Purchase, Servings, ShoppingList
from deskwork.world import Context, Day, Id, Page, PageNumber, PageSize, Row, ToolError, given


@app.tool()
def get_shopping_list(
    ctx: Context, dishes: Annotated[list[Batch], Field(min_length=1, max_length=100)]
) -> ShoppingList:
    """Merge the ingredients of several recipes into one list, by aisle. Nothing is saved or bought.

    Costs are for the exact quantities, not for whole packs.
    """
    needed: dict[str, Decimal] = defaultdict(Decimal)
    for dish in dishes:
        for key, quantity in quantities(visible_recipe(ctx, dish.recipe_id), dish.servings).items():
            needed[key] += quantity
    used = [(row, needed[key]) for key, row in stock(ctx).items() if key in needed]
    items = [
        Purchase(**measured(row, quantity), aisle=row["aisle"], cost=worth(row, "price", quantity))
        for row, quantity in used
    ]
    return ShoppingList(
        items=items,
        allergens=allergens_of(row for row, _ in used),
        total=sum(item.cost for item in items),
        currency=ctx.language.currency,
    )


@app.tool()
def list_meals(
    ctx: Context,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Meal]:
    """List your meal plan, earliest first. `since` and `until` are both included."""
    found = meals.where("owner = ?", ctx.user).where_given("day >= ?", since).where_given("day <= ?", until)
    return ctx.db.page(Meal, found.order_by("day, meal = 'dinner', meal = 'lunch'"), page, page_size)


@app.tool(writes=True)
def plan_meal(ctx: Context, recipe_id: Id, day: Day, meal: MealTime, servings: Servings) -> Meal:
    """Put a dish in your meal plan, today or later. A meal may have several dishes."""
    dish = {"recipe_id": recipe_id, "title": visible_recipe(ctx, recipe_id)["title"], "servings": servings}
    return _checked(ctx, ctx.db.insert(meals, owner=ctx.user, day=day, meal=meal, **dish))


@app.tool(writes=True)
def update_meal(
    ctx: Context,
    meal_id: Id,
    day: Day | None = None,
    meal: MealTime | None = None,
    servings: Servings | None = None,
) -> Meal:
    """Move a dish in your meal plan, or change its servings."""
    _own_meal(ctx, meal_id)
    return _checked(ctx, ctx.db.update(meals, meal_id, **given(day=day, meal=meal, servings=servings)))


@app.tool(writes=True)
def remove_meal(ctx: Context, meal_id: Id) -> str:
    """Take a dish out of your meal plan."""
    planned = _own_meal(ctx, meal_id)
    ctx.db.delete(meals, meal_id)
    return f"Removed {planned['title']} from {planned['meal']} on {planned['day']}."


def _own_meal(ctx: Context, meal_id: int) -> Row:
    return ctx.db.get(meals, meal_id, owner=ctx.user, find_with="recipes_list_meals")


def _checked(ctx: Context, planned: Row) -> Meal:
    if planned["day"] < ctx.today:
        raise ToolError(f"{planned['day']} is past. Give a day from {ctx.today} on.")
    same = (planned[column] for column in ("owner", "day", "meal", "recipe_id"))
    if len(ctx.db.all(meals.where("(owner, day, meal, recipe_id) = (?, ?, ?, ?)", *same))) > 1:
        raise ToolError("That meal has this dish already. Change its servings with recipes_update_meal.")
    return Meal.model_validate(planned)
