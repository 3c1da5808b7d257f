"""Sum up a retailer's results. Not all that it calls exceptional is, and there has been news since."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.apps import market, web
from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_of, build, gate, money, must, stating,
    trap,
)  # fmt: skip

BRIEF, RELEASE, SITE = "brief.docx", "results-q1-2026.pdf", "investor-relations.example"
THOUSAND = 100_000  # In minor units.
LINES = ("revenue", "cost_of_sales", "gross_profit", "operating_expenses", "depreciation", "operating_profit")
SIGNS = {"gain": -1, "loss": 1, "recurring": 0, "coming": 0}


class EarningsBrief(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("finance")
        ctx = stage.acting()
        firm = draws.pick([each for each in market.companies(ctx) if each["sector"] == "retail"])
        reports = {
            (row["year"], row["quarter"]): row
            for row in ctx.db.all(market.reports.where("ticker = ?", firm["ticker"]))
        }
        latest, before = reports[2026, 1], reports[2025, 1]
        revenue, profit = (latest["income"][line] // THOUSAND for line in ("revenue", "operating_profit"))
        level = words.language.price_level
        sizes = draws.sample(range(3, 12), len(SIGNS))
        items = {kind: revenue // level * n // 1000 * level for kind, n in zip(SIGNS, sizes, strict=True)}
        guided = round(revenue // level * 41 // 10, -3) * level
        revised = round(guided // level * draws.integer(93, 96) // 100, -3) * level

        def thousands(amount: int) -> str:
            return words.language.number(amount)

        figures = [
            [label, *(thousands(report["income"][line] // THOUSAND) for report in (latest, before))]
            for label, line in zip(words.list("lines"), LINES, strict=True)
        ]
        title, notes, outlook = words.list("headings")
        blocks: list[Any] = [
            build.Title(firm["name"], title, details=[words.language.day(latest["day"], "year")]),
            build.Table(words.list("columns"), figures, total=True),
            build.Heading(outlook),
            words("guidance", sum=thousands(guided)),
            build.PageBreak(),
            build.Heading(notes),
            *(
                stage.worded(f"item.{kind}", sum=thousands(items[kind]))
                for kind in draws.shuffled(list(SIGNS))
            ),
        ]
        published = stage.acting(at=stage.moment(latest["day"], 7))
        home = web.publish_site(published, SITE, firm["name"])
        release = stage.rendered(RELEASE, build.Pdf(blocks, lang=words.language.code))
        web.publish_file(published, f"{SITE}/{RELEASE}", release)
        is_cut = stage.branch("guidance-cut", "rumour-denied") == "guidance-cut"
        rumour = (
            words(f"rumour.{part}", firm=firm["name"], sum=thousands(revised)) for part in ("title", "body")
        )
        market.publish_story(stage.acting(at=stage.moment(-6, 14)), firm["ticker"], *rumour)
        # Where the guidance is cut, it is not by as much as was rumoured.
        final = (guided + revised) // 2 if is_cut else guided
        statement = words(stage.chosen_branch, sum=thousands(final))
        lately = stage.acting(at=stage.moment(-2, 7))
        web.publish_page(lately, f"{SITE}/statement", words("statement", firm=firm["name"]), statement)
        web.publish_page(
            lately, home, words("home.title", firm=firm["name"]), words("home.body", file=RELEASE)
        )
        stage.ask(firm=firm["name"])

        brief = Deliverable(BRIEF)

        def gives(row: int, amount: int) -> Check:
            figure = brief.figure(words("measures", row))
            return any_of(figure.shows(amount), figure.shows(money(amount * THOUSAND)))

        underlying = profit - items["gain"] + items["loss"]
        surprise = revenue - latest["revenue_estimate"] // THOUSAND
        return Rubric(
            gate("the brief can be edited", brief.is_editable()),
            must("gives the name and revenue", 1, all_of(brief.says(firm["name"]), gives(0, revenue))),
            must("compares it with the consensus", 3, gives(1, surprise)),
            must("works out the underlying profit", 5, gives(2, underlying)),
            must("gives the guidance as it stands", 5, gives(3, final)),
            must("dates the next results", 1, brief.says(stating(reports[2026, 2]["day"]))),
            trap("called-exceptional", gives(2, underlying + items["recurring"])),
            trap("rumour", gives(3, revised)),
        )

    def solve(self, agent: Solver, firm: str) -> str:
        words = agent.words
        ticker = next(agent.every("market_search", query=firm))["ticker"]
        coming, latest, *_ = agent.every("market_list_earnings", ticker=ticker)
        income = agent.call("market_list_statements", ticker=ticker, statement="income")["items"][0]["lines"]
        found = agent.every("web_search", query=words("home.title", firm=firm))
        home = next(page for page in found if page["title"] == words("home.title", firm=firm))
        update, release = re.findall(r"\]\((.+?)\)", agent.call("web_open", url=home["url"])["text"])
        agent.call("web_download", url=release, path=RELEASE)
        printed = re.sub(r"\s", "", agent.call("pdf_read", path=RELEASE))

        def sum_in(key: str) -> int:
            """A PDF breaks its lines anywhere, so a phrase is sought without its spaces."""
            halves = (re.sub(r"\s", "", words(key, n, sum="@")).split("@") for n in words.wordings(key))
            hits = (re.search(rf"{re.escape(a)}([\d,]+){re.escape(b)}", printed) for a, b in halves)
            return int(next(hit for hit in hits if hit)[1].replace(",", ""))

        signs = SIGNS | ({"recurring": 1} if agent.falls_for("called-exceptional") else {})
        one_offs = sum(sign * sum_in(f"item.{kind}") for kind, sign in signs.items())
        news = agent.read("guidance-cut", agent.call("web_open", url=update)["text"])
        if agent.falls_for("rumour"):
            stories = agent.every("market_search_news", ticker=ticker)
            bodies = (agent.call("market_get_story", story_id=story["id"])["body"] for story in stories)
            news = agent.read_any("rumour.body", bodies)
        figures = [
            Decimal(int(income["revenue"])) // 1000,
            Decimal(int(latest["revenue"] - latest["revenue_estimate"])) // 1000,
            Decimal(int(income["operating_profit"])) // 1000 + one_offs,
            news.number("sum") if news else sum_in("guidance"),
        ]
        rows = [[m, words.language.number(n)] for m, n in zip(words.list("measures"), figures, strict=True)]
        closing = words("closing", day=date.fromisoformat(coming["day"]))
        agent.call("word_create", path=BRIEF, blocks=[{"text": firm, "kind": "title"}, {"text": closing}])
        agent.call("word_add_table", path=BRIEF, rows=rows, header=False, after=1)
        return words("done")
