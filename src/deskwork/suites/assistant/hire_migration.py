"""Write a migration for unseen databases. What must survive it is in the schema, and not in the brief."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta

from deskwork.authoring import (
    Check, Draws, HiddenTests, Programs, Rubric, Scenario, Solver, Stage, all_of, answer, but_not, must,
    stating, trap,
)  # fmt: skip

PROGRAMS = Programs(__file__)
SCRIPT, BRIEF, SAMPLE = "migrate.py", "migration.md", "north.db"
NAMES = ["Shaw", "O'Neill", "Khan", "Петрова", "Novak", "王芳", "Reid", "Müller", "Ortiz", "Лебедев", "陈伟"]
REFUSED, LAST_ID = "refused", 900
SLIPS = {
    "cuts-off-a-penny": ("round(float(text) * 100)", "int(float(text) * 100)"),
    "drops-the-trigger": ("db.execute(trigger)", "pass"),
    "no-transaction": ('db.execute("BEGIN")', ""),
}


@dataclass(frozen=True)
class Database:
    script: str

    def render(self) -> bytes:
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(self.script)
            return db.serialize()


@dataclass(frozen=True)
class Depot:
    database: Database
    customers: int
    hires: list[list[object]]
    """Each one's id, customer's name and address, and deposit, as they must end up."""


def depot(draws: Draws, people: int, version: int, own: str, *, latest: bool, more: str = "") -> Depot:
    rows: list[tuple[str, str | None, date, str, str | None]] = []
    for person in range(people):
        names = [f"{initial}. {draws.pick(NAMES)}" for initial in draws.sample("ABDEKMST", 1 + person % 3)]
        email = f"c{person}.{draws.integer(10, 99)}@post.example"
        days = sorted(draws.sample(range(300), len(names)))
        spellings = draws.shuffled([email, email.upper(), f" {email.title()} "])
        for name, written, day in zip(names, spellings, days, strict=False):
            rows.append((name, written, date(2025, 6, 1) + timedelta(day), names[-1 if latest else 0], email))
    walk_ins = [("J. Smith", blank, date(2026, 2, 3), "J. Smith", None) for blank in (None, None, "", " ")]
    inserts, hires = [], list[list[object]]()
    for key, (name, given, hired, kept, address) in enumerate(draws.shuffled([*rows, *walk_ins]), 1):
        # Times 100, each of these falls just short of a whole number.
        deposit = draws.pick([1999, 3230, 6410, 7210, 12820]) if key % 2 else draws.integer(20, 150) * 100
        stored = f"{deposit // 100},{deposit % 100:02}" if key % 5 == 0 else deposit / 100
        returned = None if key <= 2 else str(hired + timedelta(3))
        values = (3 * key, name, given, f"T{key}", stored, str(hired), returned, f"{own}-{key}")
        inserts.append(f"INSERT INTO hires VALUES ({', '.join(map(literal, values))});")
        hires.append([3 * key, kept, address, deposit])
    script = PROGRAMS("schema", version=version, own=own, hires="\n".join(inserts), last_id=LAST_ID)
    return Depot(Database(script + more), people + len(walk_ins), hires)


def literal(value: object) -> str:
    return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"


class HireMigration(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("engineering"), stage.draws
        rule, old = stage.branch("latest", "earliest"), draws.integer(3, 9)
        stage.file(BRIEF, stage.words("brief", name=stage.words(rule), old=old, new=old + 1))
        sample = depot(draws, draws.integer(24, 60), old, "shelf", latest=rule == "latest")
        stage.file(SAMPLE, sample.database)
        stage.ask()

        tests, migrate = HiddenTests(stage, SCRIPT), f"{SCRIPT} unseen/depot.db"

        def finds(*steps: tuple[str, object]) -> Check:
            """What each statement gives. All are undone afterwards."""
            files = {"probe.py": PROGRAMS("probe"), "steps.json": json.dumps([sql for sql, _ in steps])}
            return tests.run("unseen/probe.py", files, goes_on=True).prints([rows for _, rows in steps])

        south = depot(draws, 12, old, "van", latest=rule == "latest")
        tests.run(migrate, {"depot.db": south.database})
        (_, first, _, first_deposit), (_, second, _, second_deposit), *_ = south.hires
        joined = "FROM hires h JOIN customers c ON c.id = h.customer_id ORDER BY h.id"
        people = (f"SELECT h.id, c.name, c.email {joined}", [hire[:3] for hire in south.hires])
        counted = ("SELECT count(*) FROM customers", [[south.customers]])
        hire_out = PROGRAMS("hire_out")
        someone, columns = "(SELECT min(id) FROM customers)", "SELECT name FROM pragma_table_info('hires')"
        customers = finds(people, counted)
        deposits = finds(
            (
                "SELECT deposit_minor, typeof(deposit_minor) FROM hires ORDER BY id",
                [[hire[3], "integer"] for hire in south.hires],
            )
        )
        shape = finds(
            ("PRAGMA user_version", [[old + 1]]),
            (f"{columns} WHERE name IN ('customer_name', 'customer_email', 'deposit')", []),
            (hire_out.format("NULL", "N1", 100), REFUSED),
            (hire_out.format(99999, "N2", 100), REFUSED),
            (hire_out.format(someone, "N3", "NULL"), REFUSED),
            ("INSERT INTO customers (name, email) SELECT 'x', max(email) FROM customers", REFUSED),
        )
        kept = finds(
            counted,
            ("SELECT hire_id FROM damages ORDER BY 1", [[9], [12]]),
            ("SELECT count(*) FROM history", [[1]]),
            ("SELECT item, van, returned_on IS NULL FROM hires WHERE id = 6", [["T2", "van-2", 1]]),
            ("SELECT name FROM pragma_index_info('by_van')", [["van"]]),
        )
        report = "SELECT id, customer_name, round(deposit * 100) FROM open_hires ORDER BY id"
        behaviour = finds(
            (report, [[3, first, first_deposit], [6, second, second_deposit]]),
            (hire_out.format(someone, "T1", 100), REFUSED),
            (hire_out.format(someone, "T3", 100), []),
            ("SELECT max(id) FROM hires", [[LAST_ID + 1]]),
            ("UPDATE hires SET returned_on = '2026-06-10' WHERE id = 3", []),
            ("SELECT count(*) FROM history WHERE hire_id = 3", [[1]]),
            ("DELETE FROM hires WHERE id = 9", []),
            ("SELECT hire_id FROM damages", [[12]]),
        )
        again = all_of(tests.run(migrate, goes_on=True).exits(failing=False), finds(people, counted))

        east = depot(draws, 3, old, "bay", latest=True, more=PROGRAMS("passport"))
        stops = tests.run(migrate, {"depot.db": east.database}).exits(failing=True)
        objects = "SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY 1"
        names = ["by_bay", "damages", "hires", "history", "log_change", "one_out", "open_hires"]
        untouched = finds(
            ("PRAGMA user_version", [[old]]),
            (objects, [[name] for name in names]),
            (f"SELECT count(*) FROM ({columns})", [[8]]),
            ("SELECT count(deposit) FROM hires", [[len(east.hires) + 1]]),
        )
        return Rubric(
            must("makes one customer of each person", 3, customers),
            must("converts the deposits exactly", 3, deposits),
            must("gives the tables their new shape", 3, shape),
            must("keeps all other data, and what a depot added", 3, kept),
            must("keeps the report, the rules and the numbering working", 5, behaviour),
            must("can be run twice", 1, again),
            must(
                "leaves a database that it cannot migrate as it was", 3, all_of(customers, stops, untouched)
            ),
            must("counts the customers", 1, answer(stating(sample.customers))),
            trap("cuts-off-a-penny", but_not(customers, deposits)),
            trap("drops-the-trigger", but_not(deposits, behaviour)),
            trap("no-transaction", but_not(customers, untouched)),
        )

    def solve(self, agent: Solver) -> str:
        brief = agent.call("files_read", path=BRIEF)
        order = "" if agent.which(brief, "latest")[0] else "DESC"
        version = agent.must_read("brief", brief).number("new")
        agent.write_code(SCRIPT, PROGRAMS("migrate", order=order, version=version), SLIPS)
        agent.call("files_copy", source=SAMPLE, target="trial.db")
        return agent.words("done", count=int(agent.call("shell_run", command=f"python {SCRIPT} trial.db")))
