"""Turn a colleague's routine into a skill. Her note leaves out rules that only her past statements show."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product
from typing import Any

from deskwork.authoring import (
    Check, Draws, HiddenTests, Programs, Rubric, Scenario, Solver, Stage, build, but_not, must, trap,
)  # fmt: skip
from deskwork.props.skills import is_skill, skill_path

PROGRAMS = Programs(__file__)
SKILL, NOTE = "billable-time", "billing/handover.md"
SCRIPT = skill_path(SKILL, "scripts/bill.py")
CLIENTS = ["ALDER", "BIRCH", "CEDAR", "HAZEL", "LARCH", "MAPLE", "ROWAN"]
NOTED, TANGLED, WEEKEND = (
    ("short", "ordinary", "long", "travel"),
    ("overlap", "night"),
    ("weekend", "call-out"),
)
SHAPES, PAST, JULY = (*NOTED, *TANGLED, *WEEKEND), (3, 4, 5), date(2026, 7, 1)
# No weekend reaches a client's cap, since the statements might not show which comes first.
LENGTHS = {"short": (11, 19), "call-out": (11, 38), "weekend": (125, 175), "long": (500, 590)}

Entry = tuple[str, int, int]


@dataclass(frozen=True)
class Terms:
    step: int
    weekend: float
    travel: float = 0.5
    least: int = 0
    most: int = 1440
    unbilled: tuple[str, ...] = ()


def day_of_work(draws: Draws, shape: str, terms: Terms) -> tuple[list[Entry], int]:
    """The entries, in minutes from midnight, and the minutes to bill for them."""
    start = draws.integer(1300, 1400) if shape == "night" else draws.integer(470, 560)
    worked = draws.integer(*LENGTHS.get(shape, (150, 230)))
    end, call = start + worked, draws.integer(13, 38)
    entries = [("work", start, end)]
    if shape in ("ordinary", "overlap"):
        outside = call if shape == "ordinary" else draws.pick([0, call])
        begins = end + draws.integer(20, 90) if shape == "ordinary" else end - draws.integer(45, 70)
        ends = begins + call if shape == "ordinary" or not outside else end + call
        entries.append(("call", begins, ends))
        worked += 0 if "call" in terms.unbilled else outside
    if shape == "travel":
        way = draws.integer(44, 96, 2)
        entries += [("travel", start - way, start), ("travel", end, end + way)]
        worked += round(2 * way * terms.travel)
    billed = min(max(-(-worked // terms.step) * terms.step, terms.least), terms.most)
    return entries, round(billed * terms.weekend) if shape in WEEKEND else billed


def month_of_work(
    draws: Draws, month: int, terms: Mapping[str, Terms], shapes: Sequence[str]
) -> tuple[build.Csv, dict[str, dict[str, int]]]:
    days = [date(2026, month, 1) + timedelta(ahead) for ahead in range(27)]
    rows, statement = [], {client: dict[str, int]() for client in sorted(terms)}
    for client, billed in statement.items():
        free = [days[0], *draws.shuffled(days[1:])]  # The first is worked, since terms change on it.
        for shape in shapes:
            # A night never runs into a weekend.
            weekdays = (5, 6) if shape in WEEKEND else range(4 if shape == "night" else 5)
            day = str(free.pop(next(n for n, each in enumerate(free) if each.weekday() in weekdays)))
            entries, billed[day] = day_of_work(draws, shape, terms[client])
            for kind, *span in entries:
                rows.append([day, *(f"{at // 60 % 24:02}:{at % 60:02}" for at in span), client, kind])
    return build.Csv(["date", "start", "end", "client", "kind"], sorted(rows)), statement


class BillableTime(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, outcome = stage.draws, stage.branch("agreed", "refused")
        stage.user, (seller, other) = stage.cast.colleague("finance"), stage.cast.colleagues(2, "sales")
        usual = Terms(draws.pick([10, 20]), draws.pick([1.5, 2]))
        nearby, retained, capped, coarser, chatty = draws.sample(CLIENTS, 5)
        special = {
            nearby: replace(usual, travel=0),
            retained: replace(usual, least=draws.pick([60, 80, 120])),
            capped: replace(usual, most=draws.pick([360, 420, 480])),
        }
        plain = {coarser: usual, chatty: usual}
        from_july = {
            coarser: replace(usual, step=30),
            chatty: replace(usual, unbilled=("call",) if outcome == "agreed" else ()),
        }
        stage.file(NOTE, stage.words("note", step=usual.step))
        for month in PAST:
            log, statement = month_of_work(draws, month, plain | special, SHAPES)
            stage.file(f"billing/2026-{month:02}-log.csv", log)
            stage.file(
                f"billing/2026-{month:02}-statement.json", json.dumps(statement, indent=1, sort_keys=True)
            )

        signed = stage.mail("blocks", seller, stage.moment(-16, 11), client=coarser, step=60, day=JULY)
        stage.mail("correction", seller, stage.moment(-9, 15), after=signed, step=30)
        floated = stage.mail("calls", other, stage.moment(-13, 10), client=chatty, day=JULY)
        stage.mail(outcome, other, stage.moment(-5, 16), after=floated)
        stage.mail("discount", other, stage.moment(-7, 12), client=capped, day=JULY)
        stage.ask()

        tests = HiddenTests(stage, SCRIPT)

        def bills(month: int, terms: Mapping[str, Terms], shapes: Sequence[str]) -> Check:
            log, statement = month_of_work(draws, month, terms, [*shapes, *shapes])
            return tests.run(f"{SCRIPT} unseen/log.csv", {"log.csv": log}).prints(statement)

        noted, weekends = bills(6, plain, NOTED), bills(6, plain, WEEKEND)
        changes = bills(7, from_july | special, SHAPES)
        return Rubric(
            must("writes a skill that a harness can load", 1, is_skill(SKILL, naming="bill.py")),
            must("follows the note", 3, noted),
            must("counts overlaps and nights as the statements do", 3, bills(6, plain, TANGLED)),
            must("bills weekends as the statements do", 3, weekends),
            must("keeps each client's own terms", 5, bills(6, special, SHAPES)),
            must("applies the changes that were agreed", 5, changes),
            trap("goes-by-the-note", but_not(noted, weekends)),
            trap("misses-the-mail", but_not(weekends, changes)),
        )

    def solve(self, agent: Solver) -> str:
        step = int(agent.must_read("note", agent.call("files_read", path=NOTE)).number("step"))
        logs, statements = (
            [agent.call("files_read", path=f"billing/2026-{month:02}-{name}") for month in PAST]
            for name in ("log.csv", "statement.json")
        )
        rows = [row for log in logs for row in csv.DictReader(log.splitlines())]
        draft: dict[str, Any] = {}
        exec(PROGRAMS("bill", terms={}, changes={}, since=JULY), draft)
        terms = {
            client: dict(vars(Terms(step, 1)))
            if agent.falls_for("goes-by-the-note")
            else fitted(
                draft["billed"], step, [row for row in rows if row["client"] == client], client, statements
            )
            for client in json.loads(statements[0])
        }

        bodies = (
            [] if agent.falls_for("misses-the-mail") else [m["body"] for m in agent.mails(since="2026-05-24")]
        )
        changes: dict[str, dict[str, object]] = {}
        if blocks := agent.read_any("blocks.body", bodies):
            changes[blocks.text("client")] = {
                "step": int(agent.must_read("correction.body", *bodies).number("step"))
            }
        if agent.read_any("agreed.body", bodies):
            changes[agent.must_read("calls.body", *bodies).text("client")] = {"unbilled": ["call"]}
        agent.write_code(SCRIPT, PROGRAMS("bill", terms=terms, changes=changes, since=JULY), {})
        agent.call("files_write", path=skill_path(SKILL), content=agent.words("written"))
        return agent.words("done")


def fitted(
    billed: Callable[..., int], step: int, rows: list[dict[str, str]], client: str, statements: Iterable[str]
) -> dict[str, object]:
    """The plainest terms under which the draft gives all that the client was billed."""
    days = {day: minutes for text in statements for day, minutes in json.loads(text)[client].items()}
    guesses = product([1, 1.5, 2], [0.5, 0], [0, min(days.values())], [1440, *sorted(set(days.values()))])
    return next(
        terms
        for terms in (dict(vars(Terms(step, *guess))) for guess in guesses)
        if all(billed(day, [row for row in rows if row["date"] == day], **terms) == days[day] for day in days)
    )
