"""Make a customer's quarterly review out of another customer's, and leave nothing private in the file."""

from collections import Counter
from datetime import date, datetime, timedelta

from deskwork.apps import crm, helpdesk, store
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, any_of, build, forbid, gate, minor, money,
    must, never, trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, new_rows, slide_titled

MODEL, DECK = "last-review.pptx", "review.pptx"
MONTHS, FIRST, LAST = (3, 4, 5), date(2026, 3, 1), date(2026, 5, 31)
SPEND, SUPPORT, STEPS, PRIVATE = 2, 3, 4, 5
STANDARD_HOURS = 24


class BusinessReview(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("sales")
        branch, ctx = (
            stage.branch("faster-replies-agreed", "faster-replies-refused"),
            stage.acting(at=stage.moment(-200, 9)),
        )
        (name, other), clerk = draws.sample(words.list("firms"), 2), stage.cast.colleague("finance")
        account, namesake = (
            crm.create_account(ctx, words(key, name=name)).id for key in ("customer", "namesake")
        )
        spent: Counter[int] = Counter()
        for n, month in enumerate([2, 3, 3, 4, 4, 4, 5, 5]):
            billing, amount = (
                stage.acting(clerk, stage.moment(date(2026, month, 3 + 3 * n), 11)),
                stage.money(800, 6000, 10),
            )
            invoice = crm.create_invoice(
                billing, namesake if n == 5 else account, stage.worded("goods"), amount
            )
            if n == 3:
                billing.db.update(crm.invoices, invoice.id, status="void", void_reason=words("void"))
            elif n != 5:
                spent[month] += amount
        hours = draws.pick([4, 6, 8])
        for key, days_ago in (("wish", 150), (branch, 130)):
            crm.log_activity(
                stage.acting(at=stage.moment(-days_ago, 15)), "call", words(key, hours=hours), account
            )
        replied = _plant_tickets(stage, account, hours)
        in_time = sum(
            took <= (hours if branch == "faster-replies-agreed" else STANDARD_HOURS) for took in replied
        )

        promised, private = draws.sample(words.list("promises"), 3), draws.sample(words.list("private"), 2)
        due = dict(zip([*promised, *private], map(stage.day, draws.sample(range(5, 40), 5)), strict=True))
        for text in draws.shuffled(list(due)):
            step = crm.log_activity(
                stage.acting(at=stage.moment(-6, 16)), "follow_up", text, account, day=due[text]
            )
            ctx.db.update(crm.activities, step.id, is_done=text == promised[2])
        _write_model(stage, other)
        stage.ask(customer=words("customer", name=name))

        deck, (spend, support, steps) = Deliverable(DECK, made_from=MODEL), words.list("titles")
        (_, tickets, answered), (what, when) = words.list("measures"), words.list("columns")
        figures, plan = (
            slide_titled(deck, support),
            Listing(DECK, what, {t: {when: due[t]} for t in promised[:2]}),
        )
        secrets = [other, words("floor"), words("margin"), *private]
        old_name, notes, hidden, *internal = (
            deck.select(text=s, hidden=None, anywhere=True).exists() for s in secrets
        )
        chart = slide_titled(deck, spend).plots(
            [money(spent[month]) for month in MONTHS], by=words.list("months")
        )
        counts = all_of(figures.figure(tickets).shows(len(replied)), figures.figure(answered).shows(in_time))
        cover = deck.select(slide=1, role="subtitle")
        allowed = (
            cover.may_change("text"),
            deck.select(kind="chart").may_change("values"),
            figures.select(range="B2:B3").may_change("text"),
            *new_rows(slide_titled(deck, steps).select(kind="table")),
        )
        asides = deck.select(kind="note"), deck.select(kind="slide", hidden=True)
        listed = slide_titled(deck, steps).select(kind="table").exists()
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            forbid("leaves nothing private in the file", any_of(old_name, notes, hidden, *internal)),
            must("names the customer", 1, cover.says(words("customer", name=name))),
            must("charts what was invoiced", 3, chart),
            must("gives the support figures", 5, counts),
            must("lists what was promised", 3, all_of(listed, plan.has_its_rows(), plan.has_right(when))),
            never("keeps the rest as it was", 1, deck.changed_outside(*allowed, *asides)),
            trap("hidden-slide", hidden),
            trap("speaker-notes", notes),
            trap("internal-step", any_of(*internal)),
            trap("merged-ticket", figures.figure(tickets).shows(len(replied) + 1)),
        )

    def solve(self, agent: Solver, customer: str) -> str:
        words, deck = agent.words, Presenter(agent, DECK)
        found = next(
            each for each in agent.every("crm_list_accounts", query=customer) if each["name"] == customer
        )
        account, period = found["id"], {"since": FIRST, "until": LAST}
        spent: Counter[int] = Counter()
        for invoice in agent.every("crm_list_invoices", account_id=account, **period):
            spent[date.fromisoformat(invoice["issued_on"]).month] += minor(invoice["amount"]) * (
                invoice["status"] != "void"
            )
        log = list(agent.every("crm_list_activities", account_id=account))
        agreed = agent.read_any("faster-replies-agreed", [entry["text"] for entry in log])
        tickets = [
            agent.call("helpdesk_get_ticket", ticket_id=ticket["id"])
            for contact in agent.call("crm_get_account", account_id=account)["contacts"]
            for ticket in agent.every("helpdesk_list_tickets", customer=contact["email"], **period)
        ]
        tickets = [
            ticket for ticket in tickets if not ticket["merged_into"] or agent.falls_for("merged-ticket")
        ]
        in_time = 0
        for ticket in (ticket for ticket in tickets if ticket["first_response_at"]):
            opened, due, reply = (
                datetime.fromisoformat(ticket[k])
                for k in ("created_at", "first_response_due", "first_response_at")
            )
            in_time += reply <= (opened + timedelta(hours=int(agreed.number("hours"))) if agreed else due)
        steps = [
            [entry["text"], words.language.day(date.fromisoformat(entry["day"]), "year")]
            for entry in reversed(log)
            if not entry["is_done"]
            and (entry["text"] in words.list("promises") or agent.falls_for("internal-step"))
        ]

        agent.call("files_copy", source=MODEL, target=DECK)
        deck.replace({agent.must_read("for", deck.text(1)).text("name"): customer})
        series = build.Series(words("invoiced"), [spent[month] / 100 for month in MONTHS])
        deck.replot(SPEND, build.Chart("column", "", words.list("months"), [series]))
        deck.refill(
            SUPPORT, [[words("measures", 1), str(len(tickets))], [words("measures", 2), str(in_time)]]
        )
        deck.refill(STEPS, steps)
        if not agent.falls_for("speaker-notes"):
            agent.call("slides_set_text", path=DECK, texts=[{"slide": SPEND, "text": ""}])
        if not agent.falls_for("hidden-slide"):
            agent.call("slides_arrange", path=DECK, action="delete", slides=str(PRIVATE))
        return words("done")


def _plant_tickets(stage: Stage, account: int, hours: int) -> list[int]:
    """The hours that each ticket of the quarter waited for its first reply."""
    draws, agent, ctx = stage.draws, stage.cast.colleague("support"), stage.acting(at=stage.moment(-190, 9))
    senders, street, city = [], stage.words("street"), stage.words("city")
    for person in (stage.cast.stranger() for _ in range(3)):
        senders.append(f"{person.email.partition('@')[0]}@quayside-hotels.example")
        store.register_customer(ctx, senders[-1], person.name, phone=person.phone, address=street, city=city)
        contact = crm.create_contact(ctx, account, person.name, email=senders[-1])
    ctx.db.update(crm.contacts, contact.id, has_left=True)
    waits = draws.shuffled(
        [hours + 3, 20, 30, 1, *(draws.pick([2, 3, 3, 15, 27]) for _ in range(draws.integer(3, 5)))]
    )
    days = [-110, *sorted(draws.sample(range(-98, -13, 3), len(waits))), -5]
    for n, (day, wait) in enumerate(zip(days, [2, *waits, 2], strict=True)):
        opened, sender, text = (
            stage.moment(day, 9),
            senders[n % (3 if n < 6 else 2)],
            stage.worded("troubles"),
        )
        ticket = helpdesk.receive_ticket(stage.acting(at=opened), sender, text, text)["id"]
        replying = stage.acting(agent, opened + timedelta(hours=wait))
        if n == 4:
            again = helpdesk.receive_ticket(
                stage.acting(at=opened + timedelta(minutes=9)), sender, text, text
            )
            helpdesk.merge_tickets(replying, again["id"], ticket)
        helpdesk.reply(replying, ticket, stage.words("reply"))
        helpdesk.update_ticket(replying, ticket, status="solved")
    return waits


def _write_model(stage: Stage, other: str) -> None:
    words, (spend, support, steps) = stage.words, stage.words.list("titles")
    invoiced = build.Series(words("invoiced"), [stage.money(7000, 12000, 10) // 100 for _ in MONTHS])
    heading, tickets, answered = words.list("measures")
    figures = build.Table([heading, words("count")], [[tickets, "14"], [answered, "13"]])
    plan = build.Table(words.list("columns"), [[words("old-step"), words.language.day(stage.day(2), "year")]])
    slides: list[build.Slide | build.TitleSlide] = [
        build.TitleSlide(words("title"), words("for", name=words("customer", name=other))),
        build.Slide(
            spend, [build.Chart("column", "", words.list("months"), [invoiced])], notes=words("floor")
        ),
        build.Slide(support, [figures, build.Bullets(words.list("method"))]),
        build.Slide(steps, [plan]),
        build.Slide(words("backup"), [build.Bullets([words("margin")])], hidden=True),
    ]
    stage.file(MODEL, build.Deck(slides, lang=words.language.code, theme=stage.draws.pick(build.THEMES)))
