"""Match suppliers' invoices with orders and photographed delivery notes, and book what really came."""

import math
import re
from collections import Counter
from datetime import date
from typing import Any

from deskwork.apps import chat, drive, store
from deskwork.authoring import (
    Check, Listing, Person, Row, Rubric, Scenario, Solver, Stage, all_of, any_added, build, gate, minor,
    money, must, opens, satisfying, totalling, trap,
)  # fmt: skip
from deskwork.props.printouts import Printout

REPORT, EARLIER, BOX = "match.xlsx", "approved-so-far.xlsx", 5
INVOICE = Printout("columns", [2, 10, 2, 2, 3], has_total=True, landscape=True)
CELLS = {"sku": r"[A-Z]{2}-\d+", "name": ".*?", "count": r"\d\d", "price": None, "amount": None}
# What becomes of each line of the five orders, and how each is priced.
FATES = "missing missing only only fine fine boxed boxed surplus cracked mended hollow misplaced plain plain"
PRICES = "agreed announced cheaper " + 12 * "ordered "


class InvoiceMatch(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, head = stage.draws, stage.words, stage.cast.head("operations")
        stage.user, keeper = stage.cast.colleagues(2, "operations")
        stage.page("rules", "operations", head, stage.moment(-150, 10))
        ctx = stage.acting(head, stage.moment(-22, 10))
        shared = drive.department_folder(ctx, "operations")["id"]
        folder = drive.add_item(ctx, "folder", words("folder"), shared)["id"]
        fates, prices = (draws.shuffled(kinds.split()) for kinds in (FATES, PRICES))
        numbers = iter(draws.sample(range(2000, 9000), 20))
        stage.branch("rise-applies", "rise-later")

        def photograph(sender: Person, order: int, day: int, lines: list[Any], copies: int = 1) -> Row:
            top = [sender.name, words("note", number=next(numbers)), words("order", order=order)]
            dated, signed = words.language.day(stage.day(day), "year"), words("signed", who=keeper)
            for shot in [next(numbers) for _ in range(copies)]:
                scan = build.Scan([*top, dated, "---", *lines, "---", signed], seed=shot)
                filing, name = stage.acting(keeper, stage.moment(day, 16)), f"IMG_{shot}.png"
                photo = drive.add_file(filing, name, stage.rendered(name, scan), folder)
            return photo

        def bill(key: str, sender: Person, order: int, day: int, lines: list[list[Any]], owed: int) -> str:
            number, total = f"SI-{next(numbers)}", sum(line[-1] for line in lines)
            details = [words("order", order=order), words.language.day(stage.day(day), "year")]
            title, foot = words("invoice.subject", number=number), [words("total"), "", "", "", total]
            pdf = INVOICE.pdf(words, title, sender.name, details, [*lines, foot])
            stage.mail(key, sender, stage.moment(day, 14), attach={f"{number}.pdf": pdf}, number=number)
            rows[number] = {"Billed": money(total), "Approved": money(owed)}
            return number

        rows: dict[str, dict[str, object]] = {}
        rules, as_sent = [], {}
        for n, supplier in enumerate(draws.sample(ctx.db.all(store.suppliers.where()), 5)):
            stocked = store.products.where("supplier_id = ? AND status = 'active'", supplier["id"])
            products, first = draws.sample(ctx.db.all(stocked.order_by("sku")), 3), 10 * (n == 0)
            wanted = {product["sku"]: draws.integer(30, 70, 10) for product in products}
            order = store.create_purchase_order(ctx, supplier["id"], store.items_of(wanted)).id
            sender = stage.cast.firm(supplier["name"], f"billing@{supplier['email'].partition('@')[2]}")
            advance = sum(first * product["cost"] for product in products)
            if first:  # A part came earlier, and is booked and approved. The invoice is for the whole.
                part = store.items_of(dict.fromkeys(wanted, first))
                store.receive_purchase_order(stage.acting(keeper, stage.moment(-14, 11)), order, part)
                photograph(sender, order, -14, [(f"{p['sku']} {p['name']}", str(first)) for p in products])
                approval = [f"SI-{next(numbers)}", sender.name, str(order), advance / 100]
                register = build.Sheet("Approved", words.list("register"), [approval])
                stage.file(EARLIER, build.Workbook([register], lang=words.language.code))
            printed, billed, remarks, came, owed = [], [], [], {}, -advance
            for product in products:
                fate, sku, gap = fates.pop(), product["sku"], draws.integer(2, 7)
                sent = wanted[sku] - first + {"surplus": gap, "boxed": -BOX}.get(fate, 0)
                came[sku] = sent - gap * (fate in ("missing", "only", "cracked", "surplus", "hollow"))
                remarks += [words(fate, sku=sku, count=gap)] if fate in ("hollow", "misplaced") else []
                as_sent[fate], count = (sku, sent), max(wanted[sku], first + sent)
                printed += _noted(stage, keeper, sender, product, fate, sent, gap)
                asked, due = _priced(stage, sender, product, prices.pop())
                billed.append([sku, product["name"], str(count), asked, count * asked])
                owed += (first + came[sku]) * due
            photo = photograph(sender, order, n % 3 - 7, printed, copies=1 + (n == 1))
            for remark in remarks:
                drive.add_comment(stage.acting(keeper, stage.moment(-2, 11)), photo["id"], remark)
            bill("invoice", sender, order, n % 2 - 6, billed, owed)
            if n == 2:
                repeat, repeated = bill("again", sender, order, -1, billed, 0), money(owed)
            booked = totalling(store.receipts, "items", came, purchase_order_id=order)
            rules.append(must(f"books what came from {sender.name}", 3, booked))
        stage.ask(folder=words("folder"))

        table = Listing(REPORT, "Invoice", rows)

        def booked_as_sent(fate: str) -> Check:
            whole = satisfying("the unsound pieces too", lambda items: as_sent[fate] in items.items())
            return any_added(store.receipts, items=whole)

        return Rubric(
            gate("the workbook opens", opens(REPORT)),
            *rules,
            must("lists the invoices as billed", 3, all_of(table.has_its_rows(), table.has_right("Billed"))),
            must("approves just what is owed", 5, table.has_right("Approved")),
            trap("found-cracked", booked_as_sent("cracked")),
            trap("unread-comments", booked_as_sent("hollow")),
            trap("billed-twice", table.has_row(repeat, Approved=repeated)),
        )

    def solve(self, agent: Solver, folder: str) -> str:
        agent.page("rules")
        _, *register = (list(row.values()) for row in agent.call("excel_read", path=EARLIER)["rows"])
        approved = Counter({int(order): minor(amount) for _, _, order, amount in register})
        mails, agreed = list(agent.mails(since=date(2026, 5, 1)))[::-1], {}
        for mail in mails:
            if consent := agent.read("agreed.body", mail["body"]):
                thread = (each["body"] for each in mails if each["thread_id"] == mail["thread_id"])
                rise = agent.must_read("rise.body", *thread)
                agreed[rise.text("sku")] = str(consent.day("day")), rise.money("price")
        delivered, most, rows = _delivered(agent, folder), {}, []
        for key, counts in delivered.items():
            order, items = agent.call("store_get_purchase_order", purchase_order_id=key), []
            for line in order["lines"]:
                sku, (since, price) = line["sku"], agreed.get(line["sku"], (str(date.max), 0))
                most[sku] = price if since <= order["ordered_at"] else minor(line["unit_cost"])
                counts[sku] = min(counts[sku], line["quantity"])
                items.append({"sku": sku, "quantity": counts[sku] - line["received"]})
            agent.call("store_receive_purchase_order", purchase_order_id=key, items=items)
        for mail in mails:
            for name in (file["name"] for file in mail["attachments"] if file["name"].startswith("SI-")):
                agent.call("mail_save_attachment", mail_id=mail["id"], name=name)
                text = agent.call("pdf_read", path=name)
                key, lines = next(key for key in delivered if str(key) in text), INVOICE.rows(text, CELLS)
                worth = sum(delivered[key][x["sku"]] * min(most[x["sku"]], x["price"]) for x in lines)
                billed = sum(line["amount"] for line in lines)
                rows.append([name.removesuffix(".pdf"), billed / 100, (worth - approved[key]) / 100])
                approved[key] = approved[key] if agent.falls_for("billed-twice") else worth
        agent.call("excel_create", path=REPORT)
        agent.call("excel_write", path=REPORT, rows=[["Invoice", "Billed", "Approved"], *rows])
        return agent.words("done")


def _noted(stage: Stage, keeper: Person, sender: Person, product: Row, fate: str, sent: int, gap: int) -> Any:
    """A product's lines on the delivery note. What came to light later goes to the chat."""
    sku, boxes = product["sku"], stage.words("boxes", count=sent // BOX, size=BOX)
    line = f"{sku} {product['name']}", boxes if fate == "boxed" else str(sent)
    if fate in ("missing", "only", "fine"):
        remark = stage.worded(fate, sku=sku, count=sent - gap if fate == "only" else gap)
        return [line, build.Run(remark, italic=True, colour="1F3A93")]
    if fate in ("cracked", "mended"):
        then, later = (stage.acting(keeper, stage.moment(day, 8 + gap)) for day in (-2, -1))
        found = stage.worded("cracked", sku=sku, count=gap, firm=sender.name)
        message = chat.post(then, chat.standing_channel(then, "operations")["id"], found)
        chat.reply(later, message.id, stage.words(f"second-look.{fate}"))
    return [line]


def _priced(stage: Stage, sender: Person, product: Row, pricing: str) -> tuple[int, int]:
    """The price on the invoice, and the price that is owed."""
    asked = product["cost"] + stage.money(0.4, 1.2, 0.1) * {"ordered": 0, "cheaper": -1}.get(pricing, 1)
    head, applies = stage.cast.head("operations"), stage.chosen_branch == "rise-applies"
    if pricing in ("agreed", "announced"):
        facts, since = {"sku": product["sku"], "price": asked}, stage.day(-23 if applies else -16)
        thread = stage.mail("rise", sender, stage.moment(-28, 9), to=[head, stage.user], **facts)
        stage.mail(pricing, head, stage.moment(-27, 15), to=[sender, stage.user], after=thread, day=since)
    return asked, asked if pricing == "cheaper" or (pricing == "agreed" and applies) else product["cost"]


def _delivered(agent: Solver, folder: str) -> dict[int, Counter[str]]:
    """By order, the sound goods that have come."""
    found = next(agent.every("drive_search", query=f'"{folder}"', kind="folder"))
    photos = list(agent.every("drive_list_folder", folder_id=found["id"]))
    delivered: dict[int, Counter[str]] = {}
    for note in dict.fromkeys(agent.look("drive_read_file", file_id=photo["id"]) for photo in photos):
        listed = Counter[str]()
        for line in note.splitlines():
            kind, said = agent.which(line, "missing", "only")
            if "\t" in line:
                listed[line.split()[0]] = math.prod(map(int, re.findall(r"\d+", line.partition("\t")[2])))
            elif kind:
                sku, count = said.text("sku"), int(said.number("count"))
                listed[sku] = count if kind == "only" else listed[sku] - count
        delivered.setdefault(int(agent.must_read("order", note).text("order")), Counter()).update(listed)
    losses = []
    for photo in [] if agent.falls_for("unread-comments") else photos:
        comments = agent.every("drive_list_comments", item_id=photo["id"])
        losses += [loss for comment in comments if (loss := agent.read("hollow", comment["text"]))]
    for message in agent.every("chat_search", since=agent.today.replace(day=8)):
        if (report := agent.read("cracked", message["text"])) and not agent.falls_for("found-cracked"):
            *_, last = agent.every("chat_get_thread", message_id=message["id"])
            if last["text"] == agent.words("second-look.cracked"):
                losses.append(report)
    for loss in losses:
        counts = next(counts for counts in delivered.values() if loss.text("sku") in counts)
        counts[loss.text("sku")] -= int(loss.number("count"))
    return delivered
