"""Bring a salesperson's deals into line with what customers really said, and show what that did to them."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from deskwork.apps import crm
from deskwork.authoring import (
    Check, Deliverable, Row, Rubric, Scenario, Solver, Stage, all_of, build, changed, gate, minor, money,
    must, never, told, trap,
)  # fmt: skip

DECK, MONTHS, CHART, TABLE = "review.pptx", (6, 7, 8), 2, 3
# What was logged on each deal, oldest first.
STORIES = {
    "signed": ("verbal", "signed"), "verbal": ("routine", "verbal"), "on-hold": ("verbal", "signed"),
    "gone": ("routine", "gone"), "revived": ("gone", "revived"), "slipped": ("routine", "slipped"),
    "shrunk": ("shrunk", "routine"), "haggling": ("routine", "haggling"), "both": ("shrunk", "slipped"),
    "mailed": ("routine", "verbal"), "silent": ("routine",), "steady": ("routine", "routine"),
}  # fmt: skip
IDLE = "id NOT IN (SELECT account_id FROM crm_deals WHERE stage NOT IN ('won', 'lost')) AND NOT on_hold"
ANSWERS = ("gone", "slipped", "signed")


class PipelineReview(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("sales")
        ctx, branch = stage.acting(), stage.branch(*ANSWERS)
        seller = stage.cast.newcomer("sales", stage.day(-130), stage.money(2400, 2800, 50))
        stage.page("rules", "sales", stage.user, stage.moment(-200, 10))
        accounts = draws.sample(
            ctx.db.all(crm.accounts.where(f"{IDLE} AND merged_into IS NULL")), len(STORIES)
        )
        before, edits = {}, {}
        for (role, story), account in zip(STORIES.items(), accounts, strict=True):
            ctx.db.update(crm.accounts, account["id"], owner=seller.email, on_hold=role == "on-hold")
            closes = date(
                2026,
                6 if role in ("signed", "slipped", "silent") else draws.integer(6, 7),
                draws.integer(15, 28),
            )
            opened, amount = (
                stage.acting(seller, stage.moment(draws.integer(-100, -70), 11)),
                stage.money(4000, 18000, 400),
            )
            phase: Any = "negotiation" if "verbal" in story or draws.chance(0.4) else "proposal"
            key = crm.create_deal(opened, account["id"], stage.worded("deal"), amount, closes, phase).id
            before[role], rooms = ctx.db.get(crm.deals, key), 4 * draws.integer(5, 10)
            facts = {"day": date(2026, 8, draws.integer(3, 28)), "planned": rooms, "kept": rooms * 3 // 4}
            days = (
                [draws.integer(-62, -48)]
                if role == "silent"
                else [draws.integer(-24, -15), draws.integer(-12, -5)]
            )
            for day, event in zip(days, story, strict=True):
                crm.log_activity(
                    opened.at(stage.moment(day, 14)), "call", stage.worded(event, **facts), deal_id=key
                )
            if role == "silent":
                crm.log_activity(opened, "follow_up", words("reminder"), deal_id=key, day=stage.day(-4))
                stage.answers(seller, f"answer.{branch}", firm=account["name"], day=facts["day"])
            if role == "mailed":
                stage.mail("withdrawal", seller, stage.moment(-2, 18), firm=account["name"])
            events = {"silent": (branch,), "mailed": ("gone",), "revived": (), "on-hold": ()}.get(role, story)
            effects: dict[str, Row] = {"signed": {"stage": "won"}, "gone": {"stage": "lost"}}
            effects |= {"slipped": {"close_date": facts["day"]}, "shrunk": {"amount": amount * 3 // 4}}
            edits[role] = {name: value for event in events for name, value in effects.get(event, {}).items()}
        after = [before[role] | edit for role, edit in edits.items()]
        _write_deck(stage, seller.name)
        stage.ask(seller=seller)

        def corrects(role: str) -> Check:
            also = ["close_date", "lost_reason", "probability"] if "stage" in edits[role] else []
            return changed(crm.deals, before[role]["id"], also=also, **edits[role])

        deck, sums = Deliverable(DECK, made_from=DECK), _sums(after)
        chart, table = deck.select(slide=CHART, kind="chart"), deck.select(slide=TABLE, kind="table")
        columns = (list(map(money, _weighted(deals))) for deals in (before.values(), after))
        series = dict(zip(words.list("series"), columns, strict=True))
        figures = [table.figure(label) for label in words.list("outcomes")]
        allowed = chart.may_change("values"), table.select(range="B2:B4").may_change("text")
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("asks about the silent deal", 1, told(seller)),
            *(
                must(f"corrects the deal {before[r]['id']}", 3, corrects(r))
                for r, edit in edits.items()
                if edit
            ),
            must("plots the forecast before and after", 5, chart.plots(series, by=words.list("months"))),
            must(
                "sums up the outcome",
                3,
                all_of(*(f.shows(money(n)) for f, n in zip(figures, sums, strict=True))),
            ),
            never("leaves the rest of the deck alone", 1, deck.changed_outside(*allowed)),
            trap("verbal-yes", changed(crm.deals, before["verbal"]["id"], stage="won")),
            trap("came-back", changed(crm.deals, before["revived"]["id"], stage="lost")),
            trap("unread-mail", figures[1].shows(money(sums[1] - before["mailed"]["amount"]))),
        )

    def solve(self, agent: Solver, seller: str) -> str:
        words, owner = agent.words, agent.address_of(seller)
        agent.page("rules")
        before, after = list(agent.every("crm_list_deals", owner=owner, stage="open")), []
        mails = [] if agent.falls_for("unread-mail") else [mail["body"] for mail in agent.mails(sender=owner)]
        withdrawn = agent.read_any("withdrawal.body", mails)
        for deal in before:
            log = [
                a for a in agent.every("crm_list_activities", deal_id=deal["id"]) if a["kind"] != "follow_up"
            ]
            kinds = [*ANSWERS, "revived", "shrunk", *(["verbal"] if agent.falls_for("verbal-yes") else [])]
            news = dict(agent.which(activity["text"], *kinds) for activity in log)
            if log[0]["day"] < str(agent.today - timedelta(30)):
                agent.call("mail_send", to=[owner], subject=deal["account"], body=words("question"))
                agent.call("clock_wait", minutes=30)
                key, said = agent.which(
                    next(agent.mails(sender=owner))["body"], *(f"answer.{outcome}" for outcome in ANSWERS)
                )
                news[key.removeprefix("answer.")] = said
            edit: dict[str, Any] = {}
            is_gone = "gone" in news and ("revived" not in news or agent.falls_for("came-back"))
            if is_gone or (withdrawn and withdrawn.text("firm") == deal["account"]):
                edit = {"stage": "lost", "lost_reason": words("reason")}
            elif {"signed", "verbal"} & set(news):
                is_held = agent.call("crm_get_account", account_id=deal["account_id"])["on_hold"]
                edit = {} if is_held else {"stage": "won"}
            if "slipped" in news:
                edit["close_date"] = news["slipped"].day("day")
            if cut := news.get("shrunk"):
                edit["amount"] = float(
                    minor(deal["amount"]) * cut.number("kept") / cut.number("planned") / 100
                )
            after.append(agent.call("crm_update_deal", deal_id=deal["id"], **edit) if edit else deal)

        old, new = (
            [
                d | {"amount": minor(d["amount"]), "close_date": date.fromisoformat(d["close_date"])}
                for d in deals
            ]
            for deals in (before, after)
        )
        outline = agent.call("slides_read", path=DECK)
        chart, table = (int(re.findall(rf"\[(\d+)\] {kind} ", outline)[0]) for kind in ("chart", "table"))
        columns = zip(words.list("series"), (old, new), strict=True)
        series = [{"name": name, "values": [n / 100 for n in _weighted(deals)]} for name, deals in columns]
        agent.call(
            "slides_chart",
            path=DECK,
            slide=CHART,
            shape=chart,
            categories=words.list("months"),
            series=series,
        )
        cells = [{"cells": f"B{row}", "text": words.language.money(n)} for row, n in enumerate(_sums(new), 2)]
        agent.call("slides_table", path=DECK, slide=TABLE, shape=table, cells=cells)
        return words("done")


def _weighted(deals: Iterable[Row]) -> list[int]:
    months = Counter[int]()
    for deal in deals:
        if deal["stage"] not in ("won", "lost"):
            months[deal["close_date"].month] += deal["amount"] * deal["probability"] // 100
    return [months[month] for month in MONTHS]


def _sums(deals: list[Row]) -> list[int]:
    won, lost = (sum(deal["amount"] for deal in deals if deal["stage"] == end) for end in ("won", "lost"))
    return [won, lost, sum(deal["amount"] for deal in deals) - won - lost]


def _write_deck(stage: Stage, seller: str) -> None:
    words = stage.words
    title, forecast, outcome = words.list("titles")
    series = [build.Series(name, [0] * len(MONTHS)) for name in words.list("series")]
    table = build.Table(words.list("header"), [[label, "…"] for label in words.list("outcomes")])
    slides: list[build.Slide | build.TitleSlide] = [
        build.TitleSlide(title, seller),
        build.Slide(forecast, [build.Chart("column", "", words.list("months"), series)]),
        build.Slide(outcome, [table]),
    ]
    stage.file(DECK, build.Deck(slides, lang=words.language.code, theme=stage.draws.pick(build.THEMES)))
