"""What the parts of the history share: its words, its working days, and who was on the staff when."""

from datetime import date, datetime, time, timedelta
from functools import cache

from deskwork.apps import hr, people
from deskwork.apps.crm.access import WORDS
from deskwork.world import Context, Row, Table

HOLIDAYS = ((12, 25), (1, 1))


class Chronicle:
    def __init__(self, ctx: Context) -> None:
        self.ctx, self.draws = ctx, ctx.draws
        self.phrases = cache(WORDS(ctx.language).list)
        self.activities: list[Row] = []
        self._hired = {row["email"]: row["hired_on"] for row in ctx.db.all(hr.employees.where())}
        # Every third member of sales is an analyst, who has no customers.
        self._teams = {
            "sales": [p.email for number, p in enumerate(people.employees(ctx, "sales")) if number % 3],
            "finance": [p.email for p in people.employees(ctx, "finance")[1:]],
        }

    def phrase(self, key: str) -> str:
        return self.draws.pick(self.phrases(key))

    def someone(self, department: str, day: date) -> str:
        return self.draws.pick([email for email in self._teams[department] if self._hired[email] <= day])

    def workday(self, start: date, fewest_days: int, most_days: int) -> date:
        """A day off gives way to the working day before it."""
        day = start + timedelta(self.draws.integer(fewest_days, most_days))
        while day.weekday() > 4 or (day.month, day.day) in HOLIDAYS:
            day -= timedelta(1)
        return day

    def during(self, day: date) -> datetime:
        return datetime.combine(day, time(*divmod(self.draws.integer(540, 1050), 60)), self.ctx.now.tzinfo)

    def log(self, key: str, owner: str, moment: datetime, due: date | None = None, **about: object) -> None:
        """An activity in the words of `key`, whose last part is its kind."""
        links = dict.fromkeys(("account_id", "account", "deal_id", "contact_id", "lead_id")) | about
        what = {"kind": key.rpartition(".")[2], "text": self.phrase(f"activities.{key}")}
        when = {"day": due or moment.date(), "is_done": due is None, "created_at": moment}
        self.activities.append(links | what | when | {"owner": owner, "created_by": owner})

    def save(self, table: Table, rows: list[Row]) -> None:
        """Insert the rows, and give each its id. Keys that are no columns are left out."""
        columns = [name for name in table.column_names if name in rows[0]]
        keys = self.ctx.db.insert_many(table, ({name: row[name] for name in columns} for row in rows))
        for row, key in zip(rows, keys, strict=True):
            row["id"] = key
