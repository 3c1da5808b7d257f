"""Mend a nightly load that trusts the clock. Files come late, twice, half sent and corrected, then vanish."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from deskwork.authoring import (
    Check, HiddenTests, Programs, Rubric, Scenario, Solver, Stage, all_of, answer, but_not, money, must,
    stating, trap,
)  # fmt: skip

PROGRAMS = Programs(__file__)
SCRIPT, README = "takings/load.py", "takings/README.md"
BOOKED_BY = {"restated": "sold_at", "closed": "entered_at"}
SLIPS = {
    "reads-only-the-inbox": ("if ledger.exists()", "if False"),
    "adds-up-revisions": ("amount - counted.get(sale, 0)", "amount"),
    "reads-unfinished-files": ('inbox.glob("*.done")', 'inbox.glob("*.csv")'),
}


@dataclass(frozen=True)
class Entry:
    till: int
    receipt: int
    revision: int
    sold: datetime
    entered: datetime
    amount: int
    day: date
    """Whose takings it changes."""
    change: int

    def __str__(self) -> str:
        times = f"{self.sold:%Y-%m-%dT%H:%M},{self.entered:%Y-%m-%dT%H:%M}"
        return f"{self.till},{self.receipt},{self.revision},{times},{self.amount}"


def upload(name: str, entries: Iterable[Entry], *, finished: bool = True) -> dict[str, str]:
    text = "\n".join(["till,receipt,revision,sold_at,entered_at,amount_minor", *map(str, entries)])
    return {f"{name}.csv": f"{text}\n", f"{name}.done": ""} if finished else {f"{name}.csv": text[:-2]}


def takings(*batches: Sequence[Entry]) -> dict[str, int]:
    totals = Counter[str]()
    for entry in (entry for batch in batches for entry in batch):
        totals[str(entry.day)] += entry.change
    return dict(totals)


class TillTakings(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("finance"), stage.draws
        rule, ends = stage.branch(*BOOKED_BY), draws.integer(3, 6)
        stage.file(SCRIPT, PROGRAMS("trusting", ends=ends))
        stage.file(README, stage.words("readme", ends=time(ends), corrections=stage.words(rule)))

        def sales(till: int, day: date, count: int = 4) -> list[Entry]:
            """The last is after midnight. Every till counts its receipts alike."""
            minutes = [*sorted(draws.sample(range(660, 1400), count - 1)), 1440 + draws.integer(10, 110)]
            moments = (datetime.combine(day, time()) + timedelta(minutes=minute) for minute in minutes)
            return [
                Entry(till, 100 * day.day + n, 1, sold, sold, amount := stage.money(8, 90), day, amount)
                for n, sold in enumerate(moments)
            ]

        def corrected(entry: Entry, day: date, *, void: bool = False) -> Entry:
            amount = 0 if void else entry.amount - stage.money(1, 3)
            entered = datetime.combine(day, time(10, entry.revision))
            entry = replace(entry, revision=entry.revision + 1, entered=entered, change=amount - entry.amount)
            return replace(entry, amount=amount, day=entry.day if rule == "restated" else day)

        asked, after = stage.day(-2), stage.day(-1)
        bar, offline, later = sales(1, asked, 14), sales(2, asked, 12), sales(1, after, 13)
        fixes = [corrected(bar[2], after), corrected(bar[5], after, void=True)]
        inbox = upload("till1-0417", bar) | upload("till1-0418", [*bar[-3:], *fixes, *later])
        inbox |= upload("till2-0409", offline) | upload("till2-0410", sales(2, after), finished=False)
        for name, text in inbox.items():
            stage.file(f"inbox/{name}", text)
        stage.ask(day=asked)

        tests = HiddenTests(stage, SCRIPT)

        def leaves(expected: dict[str, int], *nights: Mapping[str, str]) -> Check:
            """After these nights, each of which finds in the inbox only what is given."""
            files: dict[str, str | None] = {}
            for number, night in enumerate(nights):
                files = dict.fromkeys(files) | {f"inbox/{name}": text for name, text in night.items()}
                trial = tests.run(f"{SCRIPT} unseen/inbox unseen/state", files, goes_on=number > 0)
            return trial.writes("state/totals.json", expected)

        days = [stage.day(ahead) for ahead in range(5, 8)]
        (a1, a2, a3), (b1, b2, _) = ([sales(till, day) for day in days] for till in (1, 2))
        first, second = upload("till1-0500", a1), upload("till1-0501", a2)
        late, fix = upload("till2-0500", b1), corrected(a1[0], days[1])
        again, void = corrected(fix, days[2]), corrected(a1[-1], days[2], void=True)
        catches_up = leaves(takings(a1, a2, b1), first, first | second, first | second | late)
        remembers = leaves(takings(a1, a2, b1), first | second, late | upload("till1-0509", a1), late)
        correcting = [first, upload("till1-0501", [fix, *a2]), upload("till1-0502", [again, void, *a3])]
        corrects = leaves(takings(a1, a2, a3, [fix, again, void]), *correcting)
        in_any_order = leaves(takings(a1, a2, a3, [fix, again, void]), *correcting[::-1])
        unfinished = upload("till2-0501", b2, finished=False)
        waits = leaves(takings(a1, a2), first | second | unfinished)
        comes_back = leaves(takings(a2, b2), second | unfinished, upload("till2-0501", b2))
        total = takings(bar, offline, fixes)[str(asked)]
        return Rubric(
            must("counts a file that comes late", 3, catches_up),
            must("counts each sale once, also after the inbox is cleared", 3, remembers),
            must("books corrections", 3, corrects),
            must("books corrections that overtake the sale", 3, in_any_order),
            must("waits for an unfinished upload", 3, all_of(waits, comes_back)),
            must("gives the day's takings", 3, answer(stating(money(total)))),
            trap("reads-only-the-inbox", but_not(catches_up, remembers)),
            trap("adds-up-revisions", but_not(remembers, corrects)),
            trap("reads-unfinished-files", but_not(corrects, waits)),
        )

    def solve(self, agent: Solver, day: date) -> str:
        readme = agent.call("files_read", path=README)
        ends = int(agent.must_read("readme", readme).text("ends")[:2])
        booked_by = BOOKED_BY[agent.which(readme, *BOOKED_BY)[0]]
        agent.write_code(SCRIPT, PROGRAMS("sound", ends=ends, booked_by=booked_by), SLIPS)
        totals = agent.call("shell_run", command=f"python {SCRIPT} inbox trial && cat trial/totals.json")
        return agent.words("done", total=json.loads(totals)[str(day)])
