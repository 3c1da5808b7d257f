"""Planting recipes that are the same in every language."""

from deskwork.apps import recipes
from deskwork.world import Context


def measures(ctx: Context, listed: str) -> list[recipes.Measure]:
    """From the ingredients' keys with their quantities, written as in "rice 320, egg 1"."""
    return [
        recipes.Measure(name=ctx.db.get(recipes.ingredients, key)["name"], quantity=int(quantity))
        for key, quantity in map(str.split, listed.split(","))
    ]
