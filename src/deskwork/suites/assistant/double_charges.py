"""Find who was charged twice, by joining interleaved logs to a gateway's feed. A retry proves nothing."""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from deskwork.authoring import Draws, Listing, Rubric, Scenario, Solver, Stage, money, must, trap

REFUNDS, ROTATED, CURRENT, FEED = (
    "refunds.csv",
    "logs/worker.log.1.gz",
    "logs/worker.log",
    "logs/gateway.jsonl",
)
WORKERS = 3

# What became of each attempt, for each instalment. A replay is answered with the charge before it.
STORIES = {
    "plain": [["taken"]],
    "declined": [["declined", "taken"]],
    "lost": [["lost", "taken"]],
    "replayed": [["unheard", "replayed"]],
    "instalments": [["taken"], ["taken"]],
    "twice": [["unheard", "taken"]],
    "thrice": [["unheard", "unheard", "taken"]],
    "second twice": [["taken"], ["unheard", "taken"]],
    **{name: [["unheard", "taken"]] for name in ("refunded", "part refunded", "returned")},
}
COUNTS = {"plain": 90, "declined": 8, "lost": 6, "replayed": 6, "instalments": 8, "twice": 3}


@dataclass(frozen=True)
class Gzipped:
    text: str

    def render(self) -> bytes:
        return gzip.compress(self.text.encode(), mtime=0)


class Night:
    """The workers' lines and the gateway's events, as the jobs are played through."""

    def __init__(self, draws: Draws, start: datetime, cause: str) -> None:
        self.lines: list[tuple[datetime, str]] = []
        self.events: list[tuple[datetime, dict[str, object]]] = []
        self._draws, self._cause = draws, cause
        self._clocks = [start] * WORKERS
        self._pids = [4100 + worker for worker in range(WORKERS)]

    def name(self, prefix: str) -> str:
        return f"{prefix}_{self._draws.integer(0, 16**10 - 1):010x}"

    def event(self, at: datetime, kind: str, **fields: object) -> None:
        moment = f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        event = {"id": self.name("evt"), "time": moment, "type": kind, **fields}
        deliveries = 2 if kind == "refund.succeeded" or self._draws.chance(0.12) else 1
        self.events += [(at + timedelta(minutes=again), event) for again in range(deliveries)]

    def job(self, title: str, amount: int, attempts: list[str]) -> str:
        """Returns the last charge."""
        worker, key, charge = self._clocks.index(min(self._clocks)), "", ""

        def log(message: str, seconds: int = 1) -> datetime:
            self._clocks[worker] += timedelta(seconds=seconds, milliseconds=self._draws.integer(0, 999))
            self.lines.append((self._clocks[worker], f"[{self._pids[worker]}] {message}"))
            return self._clocks[worker]

        log(f"INFO picked up {title}", self._draws.integer(1, 9))
        for attempt in attempts:
            request = self.name("req")
            if attempt != "replayed":
                key, charge = self.name("idem"), self.name("ch")
            sent = log(f"INFO POST /charges request={request} idempotency_key={key}")
            if attempt != "lost":
                kind = "charge.declined" if attempt == "declined" else "charge.captured"
                self.event(sent, kind, request=request, charge=charge, amount_minor=amount)
            if attempt == "declined":
                log("WARN 402 card declined, trying the customer's other card")
            elif attempt in ("taken", "replayed"):
                log("INFO 200 OK, job done", 2)
            elif self._cause == "time-outs":
                log("WARN no response in 30 s, retrying", 30)
            else:
                log("ERROR out of memory, exiting; the job goes back on the queue", 4)
                self._pids[worker] = max(self._pids) + self._draws.integer(1, 9)
                log(f"INFO picked up {title}", 20)
        return charge


class DoubleCharges(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("engineering"), stage.draws
        night = Night(draws, stage.moment(-1, 23, 40), stage.branch("time-outs", "crashes"))
        stories = draws.shuffled([story for story in STORIES for _ in range(COUNTS.get(story, 1))])
        orders = [f"W-{number}" for number in draws.sample(range(20000, 29999), len(stories))]
        owed = {}
        for order, story in zip(orders, stories, strict=True):
            amount, parts = stage.money(20, 240), STORIES[story]
            for part, attempts in enumerate(parts, 1):
                title = f"order={order} instalment={part}/{len(parts)} due={amount / 100:.2f}"
                charge = night.job(title, amount, attempts)
            back = {"refunded": amount, "part refunded": stage.money(5, 15), "returned": amount}.get(story, 0)
            if back:
                reason = "returned_goods" if story == "returned" else "duplicate"
                night.event(
                    stage.moment(0, 8), "refund.succeeded", charge=charge, amount_minor=back, reason=reason
                )
            extra = 0 if story == "replayed" else parts[-1].count("unheard")
            owed[order] = extra * amount - (0 if story == "returned" else back)

        lines = [
            f"{at:%Y-%m-%d %H:%M:%S}.{at.microsecond // 1000:03} {text}\n" for at, text in sorted(night.lines)
        ]
        # The log is rotated in the middle of a job that charges twice.
        straddling = [order for order, story in zip(orders, stories, strict=True) if story == "twice"][1]
        cut = next(number for number, line in enumerate(lines, 1) if straddling in line)
        stage.file(ROTATED, Gzipped("".join(lines[:cut])))
        stage.file(CURRENT, "".join(lines[cut:]))
        events = sorted(night.events, key=lambda delivery: delivery[0])
        stage.file(FEED, "".join(json.dumps(event) + "\n" for _, event in events))
        stage.ask()

        table = Listing(
            REFUNDS, "order", {order: {"refund": money(due)} for order, due in owed.items() if due}
        )
        return Rubric(
            must("lists just the orders that are owed money", 5, table.has_its_rows()),
            must("gives what each is owed", 5, table.has_right("refund")),
            trap("counts-every-event", table.has_row(orders[stories.index("replayed")])),
            trap("forgets-instalments", table.has_row(orders[stories.index("instalments")])),
            trap("forgets-refunds", table.has_row(orders[stories.index("refunded")])),
        )

    def solve(self, agent: Solver) -> str:
        log = agent.run(read_all, paths=[ROTATED, CURRENT])
        working_on, order_of, due = {}, {}, {}
        for pid, message in re.findall(r"\[(\d+)\] (.*)", log):
            if job := re.search(r"order=(\S+) instalment=(\d)/\d due=(\S+)", message):
                working_on[pid] = job[1]
                due[job[1], "" if agent.falls_for("forgets-instalments") else job[2]] = round(
                    float(job[3]) * 100
                )
            elif sent := re.search(r"request=(\S+)", message):
                order_of[sent[1]] = working_on[pid]

        events = {
            event["id"]: event for event in map(json.loads, agent.run(read_all, paths=[FEED]).splitlines())
        }
        by = "id" if agent.falls_for("counts-every-event") else "charge"
        charges = {event[by]: event for event in events.values() if event["type"] == "charge.captured"}
        balance = Counter[str]()
        for event in charges.values():
            order_of[event["charge"]] = order_of[event["request"]]
            balance[order_of[event["request"]]] += event["amount_minor"]
        for (order, _), amount in due.items():
            balance[order] -= amount
        for event in events.values():
            if event.get("reason") == "duplicate" and not agent.falls_for("forgets-refunds"):
                balance[order_of[event["charge"]]] -= event["amount_minor"]
        rows = "".join(f"{order},{amount / 100:.2f}\n" for order, amount in sorted((+balance).items()))
        agent.call("files_write", path=REFUNDS, content=f"order,refund\n{rows}")
        return agent.words("done")


def read_all(paths: list[str]) -> None:
    import gzip
    from pathlib import Path

    for path in paths:
        data = Path(path).read_bytes()
        print((gzip.decompress(data) if path.endswith(".gz") else data).decode(), end="")
