from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from deskwork.world import Id, Line, Money

Course = Literal["breakfast", "soup", "starter", "main", "side", "dessert"]
Diet = Literal["vegan", "vegetarian", "pescatarian"]
Allergen = Literal[
    "gluten", "milk", "eggs", "fish", "crustaceans", "molluscs", "nuts", "peanuts", "sesame", "soy", "celery",
    "mustard", "sulphites",
]  # fmt: skip
Allergens = Annotated[list[Allergen], Field(max_length=50)]
MealTime = Literal["breakfast", "lunch", "dinner"]
Servings = Annotated[int, Field(ge=1, le=1000)]


class Measure(BaseModel, extra="forbid"):
    name: Line = Field(description="A name from recipes_list_ingredients.")
    quantity: float = Field(ge=0.01, le=1_000_000, description="In the ingredient's unit.")


class Batch(BaseModel, extra="forbid"):
    recipe_id: Id
    servings: Servings


class Ingredient(BaseModel):
    name: str
    aisle: str
    unit: str
    calories: int
    price: Money
    allergens: list[Allergen]
    diets: list[Diet]


class Quantity(BaseModel):
    name: str
    quantity: int | float
    unit: str


class RecipeSummary(BaseModel):
    id: int
    title: str
    course: Course
    minutes: int
    servings: int
    allergens: list[Allergen]
    diets: list[Diet]
    calories_per_serving: int
    cost_per_serving: Money


class Recipe(RecipeSummary):
    owner: str | None
    ingredients: list[Quantity]
    steps: list[str]


class Purchase(Quantity):
    aisle: str
    cost: Money


class ShoppingList(BaseModel):
    items: list[Purchase]
    allergens: list[Allergen]
    total: Money
    currency: str


class Meal(BaseModel):
    id: int
    day: date
    meal: MealTime
    recipe_id: int
    title: str
    servings: int
