"""Score three suppliers on trial. What was agreed, and when goods came, is in mail, chat and photos."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from deskwork.apps import chat, store
from deskwork.authoring import (
    Deliverable, Listing, Person, Rubric, Scenario, Solver, Stage, all_of, build, gate, minor, money, must,
    trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, slide_titled

DECK, COLUMNS, SERIES = "scorecard.pptx", ("Supplier", "Days late", "Claim"), ("On time", "Late")
LEAD_DAYS, MOST_PERCENT, DOMAINS = 14, 10, ("corkwood", "tidewell", "fernhill")
ORDERS = """SELECT p.id, total, date(ordered_at), expected_on, max(date(time)),
sum(value * (date(time) <= expected_on)) * 1.0 / sum(value), email
FROM store_purchase_orders p JOIN store_suppliers s ON s.id = supplier_id
JOIN store_receipts r ON purchase_order_id = p.id, json_each(r.items) WHERE name = '{name}' GROUP BY p.id"""
# A carton that is written off and, five days later, counted in again.
RECOUNTS = {"short": "made-up", "mislaid": "turned-up"}


class Story(NamedTuple):
    """What befell an order. Days count from the date that the system expects."""

    booked: int
    mails: tuple[str, ...] = ()
    """In turn from the supplier and from us, about the day `named`."""
    named: int = 0
    is_agreed: bool = False
    came: int | None = None
    witness: str = ""
    first_part: int = 0
    """The per cent that came on the expected day."""


STORIES = (
    Story(0, witness="mislaid"), Story(-2), Story(14), Story(6, first_part=80),
    Story(7, ("asks", "grants"), 7, True), Story(9, ("asks", "grants"), 7, True),
    Story(7, ("asks", "refuses"), 7), Story(0, came=5, witness="short"), Story(7, ("tells",), 7),
    Story(7, ("asks", "grants", "asks", "refuses"), 5, True),
    Story(8, ("ready", "postpones"), 8, True), Story(-1, ("offers", "accepts"), -6, True),
    Story(-1, ("offers", "declines"), -6),
    Story(7, ("asks", "if-half"), 7, True, first_part=60), Story(7, ("asks", "if-half"), 7, first_part=40),
    Story(5, came=0, witness="booked-late"), Story(8, came=2, witness="booked-late"),
    Story(0, came=6, witness="booked-early"), Story(5, came=-1, witness="photo"),
    Story(9, ("asks", "grants"), 2, True, came=5, witness="photo"), Story(0, witness="remark"),
)  # fmt: skip


class SupplierScorecard(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("operations")
        branch, keeper = stage.branch("no-grace", "grace"), stage.cast.colleague("operations")
        ctx, names, rate = (
            stage.acting(at=stage.moment(-130, 9)),
            words.list("suppliers"),
            draws.integer(1, 2),
        )
        terms = {"suppliers": names, "rate": rate, "most": MOST_PERCENT * rate, "leeway": words(branch)}
        stage.page("terms", "operations", stage.cast.head("operations"), stage.moment(-125, 10), **terms)
        room = chat.create_channel(ctx, words("channel"), members=[keeper.email]).id
        stories, late, claims = draws.shuffled(STORIES), {}, Counter[str]()
        by_the_books: Counter[str] = Counter()
        for n, name in enumerate(names):
            firm, sku, cost = (
                stage.cast.firm(name, f"sales@{DOMAINS[n]}.example"),
                f"TR-{n + 1}010",
                stage.money(6, 19, 1),
            )
            details = {"contact_name": words("desk"), "email": firm.email, "lead_days": LEAD_DAYS}
            supplier = ctx.db.insert(store.suppliers, name=name, **details)["id"]
            store.create_product(ctx, sku, words("goods", n), "decor", supplier, 2 * cost, cost)
            late[name] = list[int]()
            for turn, story in enumerate(stories[n::3]):
                placed, units = stage.day(-119 + 14 * turn), draws.integer(50, 200, 10)
                ordering, due = stage.acting(at=stage.moment(placed, 10 + n)), placed + timedelta(LEAD_DAYS)
                order = store.create_purchase_order(ordering, supplier, store.items_of({sku: units})).id
                if story.first_part:
                    part = store.items_of({sku: units * story.first_part // 100})
                    store.receive_purchase_order(stage.acting(keeper, stage.moment(due, 11)), order, part)
                store.receive_purchase_order(
                    stage.acting(keeper, stage.moment(due + timedelta(story.booked), 14)), order
                )
                _correspond(stage, story, firm, placed)
                _bear_witness(stage, story, keeper, room, order, name, sku, due)
                days = (story.booked if story.came is None else story.came) - story.named * story.is_agreed
                late[name].append(days if days > 2 * (branch == "grace") else 0)
                claims[name] += units * cost * rate * min(late[name][-1], MOST_PERCENT) // 100
                by_the_books[name] += story.booked * (story.booked > 2 * (branch == "grace"))
        punctuality, charges = words.list("titles")
        stage.ask(punctuality=punctuality, charges=charges)

        deck = Deliverable(DECK)
        table = Listing(
            DECK, "Supplier", {n: {"Days late": sum(late[n]), "Claim": money(claims[n])} for n in names}
        )
        counts = [late[name].count(0) for name in names], [sum(map(bool, late[name])) for name in names]
        chart = slide_titled(deck, punctuality).plots(dict(zip(SERIES, counts, strict=True)), by=names)
        listed = all_of(slide_titled(deck, charges).select(kind="table").exists(), table.has_its_rows())
        as_booked = (table.has_row(name, **{"Days late": by_the_books[name]}) for name in names)
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("charts the orders on time and late", 3, chart),
            must("adds up the days late", 5, all_of(listed, table.has_right("Days late"))),
            must("works out the claims", 5, table.has_right("Claim")),
            trap("system-dates", all_of(*as_booked)),
        )

    def solve(self, agent: Solver, punctuality: str, charges: str) -> str:
        words, terms = agent.words, agent.page("terms")
        grace, rows = 2 * (terms.text("leeway") == words("grace")), []
        counts: list[list[int]] = [[], []]
        for name in words.list("suppliers"):
            found = agent.call("warehouse_query", sql=ORDERS.format(name=name))
            late, claim = [], 0
            for order, total, placed, expected, booked, share, address in found["rows"]:
                due, came = date.fromisoformat(expected), date.fromisoformat(booked)
                if not agent.falls_for("system-dates"):
                    due = _agreed(agent, address, date.fromisoformat(placed), share) or due
                    came = _witnessed(agent, order) or came
                late.append((came - due).days if (came - due).days > grace else 0)
                claim += int(minor(total) * min(late[-1] * terms.number("rate"), terms.number("most")) / 100)
            rows.append([name, str(sum(late)), words.language.money(claim)])
            counts[0].append(late.count(0))
            counts[1].append(len(late) - late.count(0))
        series = [build.Series(label, values) for label, values in zip(SERIES, counts, strict=True)]
        chart = build.Chart("column", "", [row[0] for row in rows], series)
        Presenter(agent, DECK).create({punctuality: chart, charges: build.Table(COLUMNS, rows)})
        return words("done")


def _correspond(stage: Stage, story: Story, firm: Person, placed: date) -> None:
    thread = None
    for n, key in enumerate(story.mails):
        # A second request is for two more days.
        day, at = (
            placed + timedelta(LEAD_DAYS + story.named + 2 * (n > 1)),
            stage.moment(placed + timedelta(1 + n), 15),
        )
        sender, to = (stage.user, firm) if n % 2 else (firm, stage.user)
        thread = stage.mail(key, sender, at, to=[to], after=thread, day=day, placed=placed)


def _bear_witness(
    stage: Stage, story: Story, keeper: Person, room: int, order: int, firm: str, sku: str, due: date
) -> None:
    came = due + timedelta(story.came or 0)
    at = stage.moment(max(came, due + timedelta(story.booked)), 16)
    if story.witness == "photo":
        top, signed = stage.words("note.order", order=order), stage.words("note.signed", day=came)
        scan = build.Scan([firm, top, "---", signed, keeper.name], seed=order)
        stage.mail("photo", keeper, at, attach={f"IMG_{order}.png": scan}, order=order)
    elif story.witness in RECOUNTS:
        for days, change, key in ((0, -10, story.witness), (5, 10, RECOUNTS[story.witness])):
            counting = stage.acting(keeper, stage.moment(due + timedelta(days), 16))
            store.adjust_stock(counting, sku, change, "count", note=stage.words(key, order=order))
    elif story.witness:
        chat.post(stage.acting(keeper, at), room, stage.worded(story.witness, order=order, day=came))


def _agreed(agent: Solver, address: str, placed: date, share: float) -> date | None:
    """The last day that both sides settled on."""
    subject, agreed, named = agent.words("asks.subject", placed=placed), None, None
    mails = [m for m in agent.every("mail_search", query=address) if m["subject"].endswith(subject)]
    for mail in agent.call("mail_read_thread", thread_id=mails[0]["thread_id"])["items"] if mails else ():
        key, blanks = agent.which(
            mail["body"],
            *(f"{k}.body" for k in ("asks", "offers", "postpones", "grants", "accepts", "if-half")),
        )
        named = blanks.day("day") if key in ("asks.body", "offers.body", "postpones.body") else named
        if key in ("postpones.body", "grants.body", "accepts.body") or (
            key == "if-half.body" and share >= 0.5
        ):
            agreed = named
    return agreed


def _witnessed(agent: Solver, order: int) -> date | None:
    for mail in agent.every("mail_search", query=str(order), has_attachments=True):
        note = agent.look("mail_read_attachment", mail_id=mail["id"], name=mail["attachments"][0]["name"])
        return agent.must_read("note.signed", note).day("day")
    sql = f"SELECT date(time), note FROM store_adjustments WHERE note LIKE '%{order}%'"
    for day, note in agent.call("warehouse_query", sql=sql)["rows"]:
        if agent.read("made-up", note):
            return date.fromisoformat(day)
    said = [message["text"] for message in agent.every("chat_search", query=str(order))]
    found = agent.read_any("booked-late", said) or agent.read_any("booked-early", said)
    return found.day("day") if found else None
