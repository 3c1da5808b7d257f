"""Seat ten people on a floor plan. Their wishes lean on each other, and just one seating meets all."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations, product
from typing import Any, NamedTuple

from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, any_of, build, but_not, must, trap,
)  # fmt: skip

PLAN, SEATS = "floor_plan.png", "seating.csv"
FILLS = {"window": "3FA9F5", "door": "8B5A2B", "standing": "9BD49B", "taken": "8D939B"}
ROOM, DESK, ROWS = 300, 110, (72, 150)


class Desk(NamedTuple):
    number: int
    room: int
    """Counted from the kitchen."""
    column: int
    marks: frozenset[str]


class Wish(NamedTuple):
    kind: str
    who: str
    other: str


ALONE: dict[str, Callable[[Desk], bool]] = {
    "window": lambda desk: "window" in desk.marks,
    "no_window": lambda desk: "window" not in desk.marks,
    "standing": lambda desk: "standing" in desk.marks,
    "door": lambda desk: "door" in desk.marks,
    "no_door": lambda desk: "door" not in desk.marks,
    "near_kitchen": lambda desk: desk.room == 0,
    "far_from_kitchen": lambda desk: desk.room == 2,
}
PAIRED: dict[str, Callable[[Desk, Desk], bool]] = {
    "same_room": lambda one, two: one.room == two.room,
    "other_room": lambda one, two: one.room != two.room,
    "facing": lambda one, two: one.column == two.column,
}


def is_met(wish: Wish, seats: dict[str, Desk]) -> bool:
    if wish.kind in ALONE:
        return ALONE[wish.kind](seats[wish.who])
    return PAIRED[wish.kind](seats[wish.who], seats[wish.other])


def seatings(
    waiting: Sequence[str], free: list[Desk], wishes: list[Wish], **seats: Desk
) -> Iterator[dict[str, Desk]]:
    if not waiting:
        yield seats
        return
    who = waiting[0]
    due = [w for w in wishes if who in (w.who, w.other) and {w.who, w.other} <= {who, *seats}]
    for desk in free:
        if all(is_met(wish, seats | {who: desk}) for wish in due):
            yield from seatings(waiting[1:], [d for d in free if d != desk], wishes, **seats, **{who: desk})


def drawing(stage: Stage, desks: list[Desk], kitchen_room: int) -> Iterator[build.Shape]:
    for room in range(3):
        yield build.Shape("", (30 + ROOM * room, 40, ROOM, 220), kind="rectangle", fill="F7F7F4")
    yield build.Shape(stage.words("corridor"), (30, 260, 900, 70), kind="rectangle", fill="E7E9EC")
    for room, key in ((kitchen_room, "kitchen"), (1, "stairs"), (2 - kitchen_room, "store")):
        yield build.Shape(stage.words(key), (30 + ROOM * room, 330, ROOM, 80), kind="rectangle")
    for place, desk in enumerate(desks):
        left = 55 + ROOM * (desk.column // 2) + 140 * (desk.column % 2)
        fill = "".join(FILLS[mark] for mark in desk.marks & {"standing", "taken"})
        yield build.Shape(build.Run(str(desk.number), size=24), (left, ROWS[place % 2], DESK, 72), fill=fill)
        for mark in desk.marks & {"window", "door"}:
            box = (left + 10, 33 if mark == "window" else 253, DESK - 20, 14)
            yield build.Shape("", box, kind="text", fill=FILLS[mark])
    for place, (mark, fill) in enumerate(FILLS.items()):
        left, top = 40 + 450 * (place // 2), 430 + 48 * (place % 2)
        yield build.Shape("", (left, top + 10, 44, 20), kind="text", fill=fill)
        yield build.Shape(stage.words(f"key.{mark}"), (left + 48, top, 390, 40), kind="text")


def desks_on(shapes: list[Any], kitchen: str) -> Iterator[Desk]:
    kitchen_room = next(shape["box"][0] // ROOM for shape in shapes if shape["text"] == kitchen)
    named = {fill: mark for mark, fill in FILLS.items()}
    for desk in (shape for shape in shapes if shape["text"].isdecimal()):
        left, top = desk["box"][:2]
        near = (s for s in shapes if 0 <= s["box"][0] - left <= 10 and -50 < s["box"][1] - top < 110)
        own = (s for s in near if s is desk or not s["text"])
        marks = frozenset(named[s["fill"]] for s in own if s["fill"] in named)
        yield Desk(int(desk["text"]), abs(left // ROOM - kitchen_room), left, marks)


class SeatingPlan(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("operations"), stage.draws
        team = {person.name: person for person in stage.cast.colleagues(10)}
        kitchen_room = 0 if stage.branch("kitchen-left", "kitchen-right") == "kitchen-left" else 2
        # Desks are counted down each column. Two that are taken in one room could leave two alike.
        taken = [4 * room + draws.integer(0, 3) for room in draws.sample(range(3), 2)]
        # Each column has a door or a window, so that some wish can tell its two desks apart.
        doors = [4 * room + draws.pick([1, 3]) for room in range(3)]
        unlit = [door - 1 for door in draws.sample(doors, 2)]
        places = {
            "taken": taken,
            "standing": draws.sample([place for place in range(12) if place not in taken], 4),
            "window": [place for place in range(0, 12, 2) if place not in unlit],
            "door": doors,
        }
        desks = [
            Desk(number, abs(n // 4 - kitchen_room), n // 2, frozenset(m for m in places if n in places[m]))
            for n, number in enumerate(draws.sample(range(21, 70), 12))
        ]
        stage.file(PLAN, build.Sketch(list(drawing(stage, desks, kitchen_room))))

        free = [desk for desk in desks if "taken" not in desk.marks]
        seats = dict(zip(team, draws.shuffled(free), strict=True))
        own = [Wish(kind, who, who) for kind, who in product(ALONE, team)]
        shared = [Wish(kind, *pair) for kind, pair in product(PAIRED, permutations(team, 2))]
        true = [wish for wish in draws.shuffled(own + shared) if is_met(wish, seats)]
        wishes = [next(w for w in true if w.who == who and w.kind in ALONE) for who in team]
        for kind in ("facing", "same_room", "other_room"):
            wishes.append(next(wish for wish in true if wish.kind == kind))
        while rival := next((s for s in islice(seatings(list(team), free, wishes), 2) if s != seats), None):
            wishes.append(next(wish for wish in true if not is_met(wish, rival)))

        def lines(said: list[Wish]) -> str:
            return "\n".join(stage.worded(f"wish.{w.kind}", other=team[w.other]) for w in said)

        second_thoughts = draws.sample(list(team), 3)
        for who, person in team.items():
            said, at = lines([w for w in wishes if w.who == who]), stage.moment(-2, draws.integer(9, 17))
            if who in second_thoughts:
                dropped = draws.pick([w for w in own if w.who == who and not is_met(w, seats)])
                first = stage.mail("wishes", person, at, wishes=lines([dropped]))
                stage.mail(
                    "instead", person, stage.moment(-1, draws.integer(9, 17)), after=first, wishes=said
                )
            else:
                stage.mail("wishes", person, at, wishes=said)
        stage.ask()

        table = Listing(SEATS, "person", {team[who]: {"desk": desk.number} for who, desk in seats.items()})
        squatting = (
            table.has_row(person, desk=desks[place].number) for person in team.values() for place in taken
        )
        return Rubric(
            must("lists everyone", 1, table.has_its_rows()),
            must("meets every wish", 5, table.has_right("desk")),
            trap("taken-desk", any_of(*squatting)),
            trap("broken-wish", but_not(table.has_its_rows(), table.has_right("desk"))),
        )

    def solve(self, agent: Solver) -> str:
        desks = list(
            desks_on(json.loads(agent.look("files_read", path=PLAN))["shapes"], agent.words("kitchen"))
        )
        mails = list(agent.mails(query=f'"{agent.words("wishes.subject")}"'))
        latest = {mail["sender_name"]: mail["body"] for mail in reversed(mails)}
        wishes = [
            Wish(kind, who, said.text("other") if kind in PAIRED else who)
            for who, body in latest.items()
            for line, kind in product(body.splitlines(), [*ALONE, *PAIRED])
            if (said := agent.read(f"wish.{kind}", line))
        ]
        seats = next(seatings(list(latest), [desk for desk in desks if "taken" not in desk.marks], wishes))
        first, second, *_ = seats
        if agent.falls_for("taken-desk"):
            seats[first] = next(desk for desk in desks if "taken" in desk.marks)
        if agent.falls_for("broken-wish"):
            seats[first], seats[second] = seats[second], seats[first]
        lines = (f"{who},{desk.number}" for who, desk in seats.items())
        agent.call("files_write", path=SEATS, content="\n".join(["person,desk", *lines]))
        return agent.words("done")
