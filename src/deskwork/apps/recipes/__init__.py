"""A cookbook of each language's own cuisine, with personal recipes, favourites and a meal plan."""

from deskwork.apps.recipes.dishes import create_recipe, set_favourite
from deskwork.apps.recipes.history import cookbook
from deskwork.apps.recipes.planning import get_shopping_list, plan_meal
from deskwork.apps.recipes.tables import app, favourites, ingredients, meals, recipes
from deskwork.apps.recipes.views import Batch, Measure

__all__ = [
    "Batch", "Measure", "app", "cookbook", "create_recipe", "favourites", "get_shopping_list", "ingredients",
    "meals", "plan_meal", "recipes", "set_favourite",
]  # fmt: skip
