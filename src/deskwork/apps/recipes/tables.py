from deskwork.world import App, Table

app = App("recipes", "A cookbook with allergens and costs, your own recipes, and your meal plan.")

ingredients = app.table(
    Table(
        "recipes_ingredients",
        "ingredient",
        """
        key TEXT PRIMARY KEY,  -- the same in every language
        name TEXT NOT NULL,
        aisle TEXT NOT NULL,
        unit TEXT NOT NULL,  -- g, ml or piece
        calories INTEGER NOT NULL,  -- this and the price are for a kilogram, a litre or a piece
        price INTEGER NOT NULL,
        allergens JSON NOT NULL,
        diets JSON NOT NULL
        """,
        money=["price"],
    )
)

recipes = app.table(
    Table(
        "recipes_recipes",
        "recipe",
        """
        id INT PRIMARY KEY,
        owner TEXT REFERENCES people_directory,  -- null in the cookbook
        title TEXT NOT NULL,
        course TEXT NOT NULL,
        minutes INTEGER NOT NULL,
        servings INTEGER NOT NULL,
        ingredients JSON NOT NULL,  -- each with key, name, quantity and unit
        steps JSON NOT NULL,
        ingredient_names TEXT NOT NULL,  -- this and the rest follow from the ingredients
        allergens JSON NOT NULL,
        diets JSON NOT NULL,
        calories_per_serving INTEGER NOT NULL,
        cost_per_serving INTEGER NOT NULL
        """,
        search=["title", "ingredient_names"],
        money=["cost_per_serving"],
    )
)

favourites = app.table(
    Table(
        "recipes_favourites",
        "favourite recipe",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        recipe_id INTEGER NOT NULL REFERENCES recipes_recipes,
        title TEXT NOT NULL
        """,
    )
)

meals = app.table(
    Table(
        "recipes_meals",
        "planned meal",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        day DATE NOT NULL,
        meal TEXT NOT NULL,  -- breakfast, lunch or dinner
        recipe_id INTEGER NOT NULL REFERENCES recipes_recipes,
        title TEXT NOT NULL,
        servings INTEGER NOT NULL
        """,
    )
)
