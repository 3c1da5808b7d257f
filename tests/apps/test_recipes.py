import pytest

from deskwork.apps import recipes
from deskwork.apps.recipes.pantry import ALIKE, stock
from deskwork.world import ToolError
from tests.apps.office import Office

OMELETTE = {
    "title": "Zesty omelette",
    "course": "breakfast",
    "minutes": 10,
    "servings": 2,
    "ingredients": [{"name": "Eggs", "quantity": 4}, {"name": "butter", "quantity": 10}],
    "steps": ["Whisk.", "Fry."],
}


@pytest.fixture
def ann(office):
    return office.staff()[0]


def dish(office, title):
    return next(row["id"] for row in recipes.cookbook(office.ctx) if row["title"] == title)


def test_each_place_in_the_cookbook_is_alike_in_every_language(tmp_path):
    def shape(lang):
        ctx = Office(tmp_path, lang).ctx
        dishes = recipes.cookbook(ctx)
        assert all(20 < row["calories_per_serving"] < 950 for row in dishes)
        assert set(" ".join(ALIKE).split()) <= set(stock(ctx))
        assert len({row["name"] for row in stock(ctx).values()}) == len(stock(ctx))
        allergens = [row["allergens"] for row in recipes.cookbook(ctx, alike=True)]
        return [(row["course"], row["diets"]) for row in dishes], allergens

    assert shape("en") == shape("ru") == shape("zh")


def test_search_narrows_by_words_diet_time_and_allergens(office, ann):
    def titles(**filters):
        return [item["title"] for item in office.call(ann, "recipes_search", **filters)["items"]]

    assert titles(query="haddock") == ["Cullen skink", "Kedgeree"]
    assert titles(course="soup", sort="time")[0] == "Watercress soup with poached egg"
    assert titles(query="haddock", avoid=["milk", "nuts"]) == ["Kedgeree"]
    assert titles(course="dessert", diet="vegan", max_minutes=30) == ["Sesame snaps"]
    assert titles(query="haddock", diet="vegetarian") == []


def test_a_recipe_scales_and_a_shopping_list_merges(office, ann):
    eggs, scones = dish(office, "Scrambled eggs"), dish(office, "Drop scones")
    scaled = office.call(ann, "recipes_get_recipe", recipe_id=eggs, servings=3)
    assert scaled["ingredients"][0] == {"name": "eggs", "quantity": 7.5, "unit": "piece"}
    dishes = [{"recipe_id": eggs, "servings": 4}, {"recipe_id": scones, "servings": 8}]
    merged = office.call(ann, "recipes_get_shopping_list", dishes=dishes)
    bought = {item["name"]: (item["quantity"], item["cost"]) for item in merged["items"]}
    assert (bought["eggs"], bought["butter"]) == ((12, 3), (80, 0.64))
    assert merged["total"] == pytest.approx(sum(cost for _, cost in bought.values()))
    assert merged["allergens"] == ["gluten", "milk", "eggs"]


def test_substitutes_respect_diets_and_allergens(office, ann):
    found = office.call(ann, "recipes_list_substitutes", ingredient="Milk", diet="vegan", avoid=["soy"])
    assert [item["name"] for item in found] == ["coconut milk"]
    assert office.call(ann, "recipes_list_ingredients", query="MILK")["total"] == 3
    with pytest.raises(ToolError, match="Did you mean butter"):
        office.call(ann, "recipes_list_substitutes", ingredient="buter")


def test_an_own_recipe_is_private_and_its_facts_follow_its_ingredients(office, ann):
    made = office.call(ann, "recipes_create_recipe", **OMELETTE)
    assert (made["calories_per_serving"], made["cost_per_serving"]) == (180, 0.54)
    assert (made["allergens"], made["diets"]) == (["milk", "eggs"], ["vegetarian", "pescatarian"])
    lines = [{"name": "eggs", "quantity": 4}, {"name": "ham", "quantity": 50}]
    changed = office.call(ann, "recipes_update_recipe", recipe_id=made["id"], ingredients=lines)
    assert (changed["allergens"], changed["diets"]) == (["eggs"], [])
    bob = office.staff()[1]
    assert office.call(bob, "recipes_search", query="zesty")["total"] == 0
    with pytest.raises(ToolError, match="no recipe"):
        office.call(bob, "recipes_delete_recipe", recipe_id=made["id"])
    with pytest.raises(ToolError, match="twice"):
        office.call(ann, "recipes_update_recipe", recipe_id=made["id"], ingredients=lines * 2)
    with pytest.raises(ToolError, match="cookbook cannot"):
        office.call(ann, "recipes_update_recipe", recipe_id=dish(office, "Porridge"), minutes=5)


def test_favourites_and_the_plan_follow_a_recipe(office, ann):
    own = office.call(ann, "recipes_create_recipe", **OMELETTE)["id"]
    for favourite in (True, False, True, True):
        office.call(ann, "recipes_set_favourite", recipe_id=own, favourite=favourite)
        assert office.call(ann, "recipes_search", query="zesty", only="favourites")["total"] == favourite
    office.call(ann, "recipes_plan_meal", recipe_id=own, day="2026-06-12", meal="lunch", servings=2)
    office.call(ann, "recipes_update_recipe", recipe_id=own, title="Plain omelette")
    assert office.call(ann, "recipes_list_meals", since="2026-06-10")["items"][0]["title"] == "Plain omelette"
    office.call(ann, "recipes_delete_recipe", recipe_id=own)
    assert office.call(ann, "recipes_list_meals", since="2026-06-10")["total"] == 0


def test_the_plan_is_in_order_private_and_free_of_repeats(office, ann):
    plan = {"recipe_id": dish(office, "Kedgeree"), "day": "2026-06-12", "servings": 2}
    dinner = office.call(ann, "recipes_plan_meal", **plan, meal="dinner")["id"]
    lunch = office.call(ann, "recipes_plan_meal", **plan, meal="lunch")["id"]
    for person, change, why in [
        (ann, {"meal": "lunch"}, "already"),
        (ann, {"day": "2026-06-09"}, "past"),
        (office.staff()[1], {"servings": 1}, "no planned meal"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "recipes_update_meal", meal_id=dinner, **change)
    assert office.call(ann, "recipes_update_meal", meal_id=dinner, servings=5)["servings"] == 5
    assert [m["id"] for m in office.call(ann, "recipes_list_meals", since="2026-06-12")["items"]] == [
        lunch,
        dinner,
    ]
    office.call(ann, "recipes_remove_meal", meal_id=lunch)
    assert office.call(ann, "recipes_list_meals", since="2026-06-12")["total"] == 1
