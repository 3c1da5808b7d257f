"""The catalogue: nine categories of seven kinds of goods, each in four finishes."""

from dataclasses import dataclass
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.store.tables import categories, suppliers
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("assortment.toml"))

# A category's SKU prefix, and the material and usual price in pounds of each kind in assortment.toml.
KINDS = {
    "kitchen": ("KT", "metal 42, metal 36, wood 26, ceramic 28, glass 11, textile 19, electric 54"),
    "tableware": ("TW", "ceramic 44, ceramic 11, ceramic 32, glass 24, metal 56, wood 29, textile 48"),
    "bedroom": ("BD", "textile 68, textile 32, textile 22, textile 94, textile 72, wood 124, electric 27"),
    "bathroom": ("BT", "textile 22, textile 11, textile 19, textile 54, ceramic 15, metal 31, woven 46"),
    "furniture": ("FN", "wood 189, wood 112, wood 245, wood 58, wood 139, metal 74, woven 66"),
    "lighting": ("LT", "electric 58, electric 119, electric 46, electric 79, electric 16, woven 34, glass 8"),
    "decor": ("DC", "scent 19, scent 26, glass 27, paper 21, textile 16, textile 49, wood 14"),
    "storage": ("ST", "woven 21, wood 34, metal 19, wood 18, metal 44, textile 17, woven 29"),
    "garden": ("GD", "ceramic 18, metal 27, wood 64, textile 33, electric 24, woven 47, wood 19"),
}
LEAD_DAYS = {
    "wood": 21, "textile": 14, "paper": 7, "ceramic": 21, "metal": 14, "glass": 14, "electric": 28,
    "scent": 7, "woven": 28,
}  # fmt: skip
PARTNERS = {"wood": 0, "paper": 2, "textile": 4}
"""The place among the partner firms of the one that supplies a material."""
FINISHES = 4


@dataclass(frozen=True)
class Article:
    """A product, and what only the history knows of it."""

    row: Row
    material: str
    popularity: int
    flawed: bool


def assortment(ctx: Context, spare_people: list[people.Stranger]) -> list[Article]:
    """Writes the categories and suppliers. The products are left for their stock and prices to be played."""
    words, draws, level = WORDS(ctx.language), ctx.draws, ctx.language.price_level
    supplier_ids, series = _suppliers(ctx, spare_people), words.list("series")
    articles = []
    for shelf, (category, (prefix, kinds)) in enumerate(KINDS.items(), 1):
        ctx.db.insert(categories, key=category, name=words(f"categories.{category}.name"))
        texts, names = words.list(f"categories.{category}.kinds"), draws.sample(series, 7)
        for place, entry in enumerate(kinds.split(", ")):
            (material, usual), (kind, detail) = entry.split(), texts[place].split("|")
            margin = draws.integer(40, 60)
            for number, finish in enumerate(words.list(f"materials.{material}.finishes")[:FINISHES]):
                # Whole pounds keep every percentage exact, and so alike in all three currencies.
                pounds = int(usual) + draws.integer(0, 2) * (1 + int(usual) // 40)
                popularity = draws.integer(1, 4) * (3 if pounds < 30 else 2 if pounds < 80 else 1)
                row = {
                    "sku": f"{prefix}-{shelf}{place + 1}{number + 1}0",
                    "name": words("name", series=names[place], kind=kind, finish=finish),
                    "description": words(
                        "description", detail=detail, care=words(f"materials.{material}.care")
                    ),
                    "category": category,
                    "supplier_id": supplier_ids[material],
                    "price": pounds * 100 * level,
                    "cost": pounds * (100 - margin) // 10 * 10 * level,
                    "status": "active",
                    "stock": 0,
                    "on_order": 0,
                    "reorder_level": 5 * (1 + popularity * (LEAD_DAYS[material] + 14) // 70),
                    "reorder_quantity": 10 * (1 + popularity // 2),
                }
                articles.append(Article(row, material, popularity, flawed=draws.chance(0.06)))
    return articles


def _suppliers(ctx: Context, spare_people: list[people.Stranger]) -> dict[str, int]:
    words, firms = WORDS(ctx.language), dict[str, people.Person]()
    for person in people.outsiders(ctx):
        firms.setdefault(person.organisation, person)
    rows = []
    for material, lead_days in LEAD_DAYS.items():
        if material in PARTNERS:
            partner = list(firms.values())[PARTNERS[material]]
            name, contact, email = partner.organisation, partner.name, partner.email
        else:
            stranger, name = spare_people.pop(), words(f"materials.{material}.supplier")
            contact = stranger.name
            email = f"{stranger.email.partition('@')[0]}@{words(f'materials.{material}.domain')}"
        rows.append({"name": name, "contact_name": contact, "email": email, "lead_days": lead_days})
    return dict(zip(LEAD_DAYS, ctx.db.insert_many(suppliers, rows), strict=True))
