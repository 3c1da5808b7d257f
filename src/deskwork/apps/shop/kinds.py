"""The kinds of goods, by keys that mean the same in every language."""

from functools import cache
from pathlib import Path
from typing import Literal

from deskwork.language.phrases import Phrasebook
from deskwork.world import Context

GOODS = Phrasebook(Path(__file__).with_name("goods.toml"))

Category = Literal[
    "groceries", "household", "electronics", "clothes", "sport", "books", "toys", "pets", "gifts"
]

# A usual price in pence. For goods in packs: the smallest pack's price, the unit and the packs' sizes.
KINDS: dict[Category, dict[str, int | tuple[int, str, tuple[int, ...]]]] = {
    "groceries": {
        "coffee_beans": (550, "g", (250, 500, 1000)), "ground_coffee": (480, "g", (250, 500)),
        "black_tea": (260, "pcs", (40, 80, 160)), "green_tea": (380, "g", (100, 250)),
        "olive_oil": (690, "ml", (500, 1000)), "pasta": (150, "g", (500, 1000)),
        "rice": (240, "g", (1000, 2000, 5000)), "oats": (160, "g", (500, 1000)),
        "honey": (390, "g", (250, 500)), "dark_chocolate": (230, "g", (100, 300)),
        "almonds": (320, "g", (200, 500, 1000)), "peanut_butter": (290, "g", (300, 900)),
        "flour": (140, "g", (1000, 2000)), "sugar": (130, "g", (1000, 2000)),
        "oat_milk": (190, "ml", (1000, 6000)), "soy_sauce": (210, "ml", (250, 500)),
        "tinned_tomatoes": (95, "g", (400, 1600)), "biscuits": (170, "g", (200, 400)),
    },
    "household": {
        "toilet_paper": (280, "pcs", (4, 9, 24)), "kitchen_roll": (240, "pcs", (2, 4, 8)),
        "laundry_liquid": (520, "ml", (1000, 3000)), "washing_up_liquid": (160, "ml", (500, 1000)),
        "dishwasher_tablets": (620, "pcs", (30, 60, 100)), "bin_bags": (230, "pcs", (20, 60)),
        "sponges": (140, "pcs", (5, 10)), "light_bulbs": (480, "pcs", (2, 6)),
        "toothpaste": (240, "ml", (75, 150)), "shampoo": (380, "ml", (250, 500)),
        "hand_soap": (190, "ml", (300, 1000)), "water_filters": (1150, "pcs", (3, 6)), "frying_pan": 2400,
        "bath_towel": 1300, "pillow": 1800, "umbrella": 1500,
    },
    "electronics": {
        "headphones": 6500, "speaker": 3900, "power_bank": 2200, "usb_cable": (650, "pcs", (1, 3)),
        "charger": 1600, "batteries": (320, "pcs", (4, 12, 24)), "mouse": 1900, "keyboard": 3800,
        "webcam": 3400, "memory_card": 1300, "e_reader": 9900, "kettle": 2700, "blender": 4200,
        "hair_dryer": 3100, "toothbrush": 3300, "fitness_tracker": 4400,
    },
    "clothes": {
        "t_shirt": 1200, "shirt": 2900, "jumper": 3900, "hoodie": 3200, "jeans": 4200, "raincoat": 5500,
        "pyjamas": 2500, "gloves": 1500, "running_shoes": 6200, "slippers": 1600,
    },
    "sport": {
        "yoga_mat": 2000, "dumbbells": 2600, "resistance_bands": 1100, "skipping_rope": 800,
        "water_bottle": 1200, "tennis_balls": (550, "pcs", (3, 6, 12)), "badminton_racket": 2800,
        "football": 1700, "goggles": 1300, "bike_helmet": 3500, "tent": 8500, "sleeping_bag": 4300,
        "rucksack": 3800, "head_torch": 1500,
    },
    "books": {
        "crime_novel": 900, "science_fiction": 950, "cookbook": 1900, "history_book": 1600,
        "travel_guide": 1400, "picture_book": 700, "poetry": 1000, "gardening_book": 1700,
    },
    "toys": {
        "building_bricks": 2500, "jigsaw": 1300, "board_game": 2800, "teddy_bear": 1600, "toy_train": 3000,
        "doll": 1900, "remote_car": 2700, "kite": 1200, "pencils": (450, "pcs", (12, 24, 48)),
        "chess_set": 2200,
    },
    "pets": {
        "cat_food": (780, "g", (1000, 2000, 4000)), "cat_litter": (600, "g", (5000, 10000)),
        "scratching_post": 2300, "cat_toy": 500, "dog_food": (1100, "g", (2000, 6000)),
        "dog_treats": (300, "g", (100, 300)), "dog_lead": 1200, "pet_bed": 2900, "pet_carrier": 2600,
        "fish_food": (400, "g", (50, 200)),
    },
    "gifts": {
        "candle": 1400, "photo_frame": 1100, "mug": 900, "fountain_pen": 3200, "notebook": 1200,
        "silk_scarf": 3900, "perfume": (4500, "ml", (30, 50)), "wallet": 3000, "vase": 2100, "blanket": 3600,
        "truffles": (950, "pcs", (12, 24)), "greeting_cards": (300, "pcs", (1, 5, 10)),
        "wrapping_paper": (280, "pcs", (1, 3)), "orchid": 2200,
    },
}  # fmt: skip


def kind_name(ctx: Context, kind: str) -> str:
    """What people call it, such as "coffee beans". A search for these words finds all its listings."""
    return GOODS(ctx.language)(kind, 0)


@cache
def category_of(kind: str) -> Category:
    return {key: category for category, kinds in KINDS.items() for key in kinds}[kind]
