"""Choose and book a room for a dinner. Which is cheapest depends on a headcount that has to be asked for."""

import re
from datetime import timedelta
from typing import NamedTuple

from deskwork.apps import web
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, added, all_of, any_added, build, gate, money, must,
    told, trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, slide_titled

DECK, GUIDE = "venue.pptx", "dinnerguide.example"
DOMAINS = ("orangery", "oldmint", "boathouse", "printworks", "lanternhall", "granary")


class Tariff(NamedTuple):
    hire: int
    head: int
    fewest: int
    service: int

    def total(self, guests: int) -> int:
        return (self.hire + self.head * max(guests, self.fewest)) * (100 + self.service) // 100


class VenueChoice(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("sales")
        head, ctx, day = (
            stage.cast.head("sales"),
            stage.acting(at=stage.moment(-15, 9)),
            stage.day(draws.pick([29, 36, 43])),
        )
        sizes = [draws.integer(30, 36), draws.integer(58, 66)]
        guests, guess = sizes if stage.branch("few-guests", "many-guests") == "few-guests" else sizes[::-1]
        flat, served, floor, stairs, taken, cramped = order = draws.shuffled(range(len(DOMAINS)))
        tariffs = {venue: Tariff(stage.money(200, 400, 50), stage.money(34, 42, 1), 0, 0) for venue in order}
        tariffs[flat] = Tariff(stage.money(1500, 1700, 50), stage.money(30, 32, 1), 0, 0)
        tariffs[served] = Tariff(0, stage.money(58, 62, 1), 0, 10)
        tariffs[floor] = Tariff(0, stage.money(63, 66, 1), 50, 0)
        fields = [
            web.FormField(name="date", label=words("fields", 0), kind="date"),
            web.FormField(name="guests", label=words("fields", 1), kind="number"),
            web.FormField(name="email", label=words("fields", 2), kind="email"),
        ]
        names, forms, entries = words.list("venues"), {}, []
        for venue, (name, domain) in enumerate(zip(names, DOMAINS, strict=True)):
            tariff, menu = (
                tariffs[venue],
                dict(zip(words.list("pages"), ("/prices", "/news", "/book"), strict=True)),
            )
            home = web.publish_site(ctx, f"{domain}.example", name, menu).rstrip("/")
            seats = draws.integer(22, 28) if venue == cramped else draws.integer(70, 90, 5)
            about = words("about", seats=seats, standing=draws.integer(100, 140, 10))
            access = words("upstairs" if venue in (stairs, flat) else "level")
            web.publish_page(ctx, home, name, f"{about}\n\n{access}")
            terms = [words(key, **{key: value}) for key, value in tariff._asdict().items() if value]
            until = day + timedelta(20 if venue == stairs else -9)
            news = words("lift", until=until) if venue in (stairs, flat) else stage.worded("chatter")
            full = sorted([day + timedelta(draws.integer(2, 9)), day - timedelta(venue != taken)])
            bodies = "\n\n".join([*terms, words("tax")]), news, words("diary", days=full)
            for (label, path), body in zip(menu.items(), bodies, strict=True):
                web.publish_page(ctx, home + path, f"{name}: {label}", body)
            forms[venue] = web.publish_form(ctx, f"{home}/book", words("form"), fields, words("booked"))["id"]
            entries.append(words("entry", name=name, url=home, head=tariff.head - stage.money(3, 9, 1)))
        guide = web.publish_site(ctx, GUIDE, words("guide"))
        web.publish_page(stage.acting(at=stage.moment(-400, 9)), guide, words("guide"), "\n".join(entries))
        stage.mail("brief", head, stage.moment(-6, 15), day=day, guess=guess, url=guide)
        stage.answers(head, "count", guests=guests)
        options, choice = words.list("titles")
        stage.ask(head=head, options=options, choice=choice)

        totals = {venue: tariffs[venue].total(guests) for venue in (flat, served, floor)}
        best, deck = min(totals, key=totals.__getitem__), Deliverable(DECK)
        table = Listing(DECK, "Venue", {names[v]: {"Total": money(total)} for v, total in totals.items()})
        shown, verdict = slide_titled(deck, options).select(kind="table"), slide_titled(deck, choice)
        booking = added(web.submissions, form_id=forms[best])
        answers = {"date": str(day), "guests": guests, "email": stage.user.email}
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("asks for the headcount", 1, told(head)),
            must("books the right venue", 5, booking),
            must("books the right day and number", 3, booking.having(answers=answers)),
            must("compares just the venues that will do", 3, all_of(shown.exists(), table.has_its_rows())),
            must("works out what each costs", 3, table.has_right("Total")),
            must(
                "names the choice and its cost",
                1,
                all_of(verdict.says(names[best]), verdict.says(money(totals[best]))),
            ),
            trap("first-guess", any_added(web.submissions, answers=answers | {"guests": guess})),
            trap("broken-lift", table.has_row(names[stairs])),
            trap("standing-room", table.has_row(names[cramped])),
            trap("day-taken", table.has_row(names[taken])),
        )

    def solve(self, agent: Solver, head: str, options: str, choice: str) -> str:
        words, address = agent.words, agent.address_of(head)
        brief = agent.must_read("brief.body", next(agent.mails(query=words("brief.subject")))["body"])
        day, guests = brief.day("day"), int(brief.number("guess"))
        if not agent.falls_for("first-guess"):
            agent.call("mail_send", to=[address], subject=words("brief.subject"), body=words("question"))
            agent.call("clock_wait", minutes=30)
            guests = int(agent.must_read("count", next(agent.mails(sender=address))["body"]).number("guests"))
        offers = []
        for name, url in re.findall(
            r"\[(.+?)\]\((.+?)\)", agent.call("web_open", url=brief.text("url"))["text"]
        ):
            home, prices, news, book = (
                agent.call("web_open", url=url + p) for p in ("", "/prices", "/news", "/book")
            )
            room = agent.must_read("about", home["text"]).number(
                "standing" if agent.falls_for("standing-room") else "seats"
            )
            lift = None if agent.falls_for("broken-lift") else agent.read("lift", news["text"])
            is_taken = bool(
                re.search(rf"(?<!\d){words.language.day(day)}", book["text"])
            ) and not agent.falls_for("day-taken")
            if room >= guests and not is_taken and not (lift and lift.day("until") >= day):
                found = {key: agent.read(key, prices["text"]) for key in Tariff._fields}
                hire, each, fewest, service = (said.number(key) if said else 0 for key, said in found.items())
                total = int((hire + each * max(guests, fewest)) * (100 + service))
                offers.append((total, name, book["forms"][0]["id"]))
        total, name, form = min(offers)
        answers = {"date": str(day), "guests": str(guests), "email": agent.user}
        agent.call(
            "web_submit_form", form_id=form, answers=[{"name": k, "value": v} for k, v in answers.items()]
        )
        table = build.Table(
            ["Venue", "Total"], [[n, words.language.money(cost)] for cost, n, _ in sorted(offers)]
        )
        Presenter(agent, DECK).create({options: table, choice: words("verdict", name=name, total=total)})
        return words("done")
