"""The history's reviews, which fit their product, their stars and what happened to the order."""

from datetime import datetime, timedelta
from pathlib import Path

from deskwork.apps.hr.roster import Roster
from deskwork.apps.store import tables
from deskwork.apps.store.history.assortment import Article
from deskwork.apps.store.history.books import Books
from deskwork.language.names import Named
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("opinions.toml"))

USUAL_STARS = (5,) * 26 + (4,) * 14 + (3,) * 4 + (2, 2, 1)
FLAWED_STARS = (5, 4, 4, 3, 3, 2, 2, 1)
MODERATED_AFTER = timedelta(days=2)


class Opinions:
    def __init__(self, ctx: Context, books: Books) -> None:
        self._ctx, self._books, self._words = ctx, books, WORDS(ctx.language)
        self._staff = Roster(ctx, "marketing")
        self._reviewed: set[tuple[str, str]] = set()

    def review(self, order: Row, author: Named, article: Article, mishap: str | None, time: datetime) -> None:
        """`mishap` is the reason for which these goods were refunded."""
        draws, sku = self._ctx.draws, article.row["sku"]
        if time > self._ctx.now or (order["customer"], sku) in self._reviewed:
            return
        self._reviewed.add((order["customer"], sku))
        stars = draws.integer(1, 2) if mishap else draws.pick(FLAWED_STARS if article.flawed else USUAL_STARS)
        row = {
            "sku": sku,
            "customer": order["customer"],
            "customer_name": order["customer_name"],
            "order_id": order["id"],
            "stars": stars,
            "title": self._one_of(f"titles.{stars}"),
            "body": self._body(article, stars, mishap),
            "time": time,
            "status": "published" if time + MODERATED_AFTER < self._ctx.now else "pending",
        } | dict.fromkeys(("hidden_reason", "reply", "replied_by", "replied_at"))
        self._books.add(tables.reviews, row)
        if row["status"] == "pending":
            return
        if draws.chance(0.004):
            spam = {"title": self._words("spam.title"), "body": self._one_of("spam.bodies"), "stars": 5}
            row |= spam | {"status": "hidden", "hidden_reason": "spam"}
        elif stars <= 2 or draws.chance(0.12):
            replied = min(self._books.at(time + MODERATED_AFTER, 9, 18), self._ctx.now)
            reply = self._words(
                f"replies.{'thanks' if stars > 3 else 'apology'}", draws.integer(0, 2), who=author
            )
            row |= {
                "reply": reply,
                "replied_by": self._staff.someone(replied.date()).email,
                "replied_at": replied,
            }

    def _body(self, article: Article, stars: int, mishap: str | None) -> str:
        draws = self._ctx.draws
        if mishap in ("damaged", "wrong_item"):
            parts = [self._words(f"mishaps.{mishap}"), self._one_of("verdicts.1")]
        else:
            remarks = self._words.list(f"{'praise' if stars > 3 else 'complaints'}.{article.material}")
            parts = draws.sample(remarks, draws.pick([1, 1, 2]) if stars != 3 else 1)
            if stars > 3 and draws.chance(0.6):
                parts.insert(draws.integer(0, 1), self._one_of(f"uses.{article.row['category']}"))
            parts.append(self._one_of(f"verdicts.{stars}"))
        return ("" if self._ctx.language.code == "zh" else " ").join(parts)

    def _one_of(self, key: str) -> str:
        return self._ctx.draws.pick(self._words.list(key))
