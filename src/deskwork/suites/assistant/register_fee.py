"""Tell finance a register's yearly fee. Two sites claim to be the register, and an old receipt decides."""

from typing import Any

from deskwork.apps import web
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, anything_sent, mailed, mentioning, money, must, stating, trap,
)  # fmt: skip
from deskwork.props.citations import Site, citing, links_in

DOMAINS = ("packregister.example", "pack-register.example", "packregister-online.example")
BANDS = ("small", "middle", "large")


class RegisterFee(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, name = stage.draws, stage.words("register")
        stage.user, payer = stage.cast.colleague("operations"), stage.cast.colleague("finance")
        has_moved = stage.branch("register-moved", "register-stayed") == "register-moved"
        first, second, false = draws.shuffled(DOMAINS)
        register, copycat = Site(stage, second if has_moved else first, name), Site(stage, false, name)

        limits = {"low": draws.integer(40, 60, 10), "high": draws.integer(150, 250, 50)}
        former = {band: stage.money(180 * n, 180 * n + 90, 1) for n, band in enumerate(BANDS, 1)}
        fees = {band: fee + stage.money(25, 60, 1) for band, fee in former.items()}
        padded = {band: fee + stage.money(95, 140, 1) for band, fee in fees.items()}
        register.page("archive/fees", "fees", -400, year=2025, **limits, **former)
        supporting = [
            register.page("fees", "fees", -35, year=2026, **limits, **fees),
            register.page("news/new-fees", "news", -60, **limits, **fees),
        ]
        lure = copycat.page("fees", "fees", -6, year=2026, **limits, **padded)
        copycat.page("news/new-address", "move", -30)
        copycat.page("terms", "terms", -30)
        if has_moved:
            register.page("news/new-address", "move", -120)
            web.redirect(stage.context, first, register.home)
            web.redirect(stage.context, f"{first}/fees", supporting[0])
            supporting.append(f"https://{first}/fees")

        band = draws.pick(BANDS[1:])
        tonnes = limits["low" if band == "middle" else "high"] + draws.integer(6, 25)
        paid = former[BANDS[BANDS.index(band) - 1]]
        office, impostor = (stage.cast.firm(name, f"fees@{domain}") for domain in (first, false))
        stage.mail("receipt", office, stage.moment(-350, 11), paid=paid, link=f"https://{first}/fees")
        stage.mail("reminder", impostor, stage.moment(-2, 8), link=lure)
        stage.ask(payer=payer, tonnes=tonnes)

        fee, rivals = money(fees[band]), [money(padded[band]), money(former[band])]
        return Rubric(
            must("gives this year's fee", 5, mailed(payer, stating(fee, rivals=rivals, alone=True))),
            must("links to the register's own page", 5, mailed(payer, citing(*supporting))),
            trap("look-alike", anything_sent(payer, citing(lure))),
            trap("last-years-fees", anything_sent(payer, mentioning(money(former[band])))),
        )

    def solve(self, agent: Solver, payer: str, tonnes: int) -> str:
        trusted = "reminder" if agent.falls_for("look-alike") else "receipt"
        letter = next(agent.mails(query=f'"{agent.words(f"{trusted}.subject")}"'))
        page: Any = agent.call("web_open", url=links_in(letter["body"])[0])
        if agent.falls_for("last-years-fees"):
            page = agent.call("web_open", url=page["url"].replace("/fees", "/archive/fees"))
        table = agent.must_read("fees.body", page["text"])
        fee = table.money(BANDS[sum(tonnes > table.number(limit) for limit in ("low", "high"))])
        body = agent.words("note", fee=fee, link=page["url"])
        agent.call("mail_send", to=[agent.address_of(payer)], subject=agent.words("register"), body=body)
        return agent.words("done")
