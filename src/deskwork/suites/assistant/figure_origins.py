"""Trace a talk's figures through copies of copies to whoever measured them. One leads only in a circle."""

import csv
from typing import Any

from deskwork.authoring import Listing, Rubric, Scenario, Solver, Stage, build, must, trap
from deskwork.props.citations import Site, citation, links_in

FIGURES, SOURCES, UNKNOWN = "figures.csv", "sources.csv", "unknown"
KINDS = ("sound", "garbled", "subgroup", "moved", "circular", "revisited")
TOPICS = ("delivery-charges", "reviews", "returns", "second-hand", "showrooms", "assembly")


class FigureOrigins(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws, words = stage.cast.colleague("marketing"), stage.draws, stage.words
        is_withdrawn = stage.branch("corrected", "withdrawn") == "withdrawn"
        domains = ("shopkeeperblog", "tillpoint", "retailfacts", "panelinstitute", "householdlab")
        blog, magazine, digest, *institutes = (
            Site(stage, f"{domain}.example", name)
            for domain, name in zip(domains, words.list("sites"), strict=True)
        )
        lines: list[list[str]] = []
        rows: dict[str, dict[str, object]] = {}
        lures: dict[str, tuple[str, int]] = {}
        for key, kind, topic in zip("ABCDEF", draws.shuffled(KINDS), draws.shuffled(range(6)), strict=True):
            slug, institute, true = TOPICS[topic], draws.pick(institutes), draws.integer(22, 58)
            about: dict[str, Any] = {"topic": words("topics", topic), "habit": words("habits", topic)}
            young, day = true + draws.integer(11, 19), draws.integer(-420, -300)
            told = {"garbled": true + draws.integer(4, 9), "subgroup": young}.get(kind, true)
            supporting: list[str] = []
            if kind == "circular":
                origin = f"{blog.home}/{slug}"
            else:
                origin = institute.page(f"reports/{slug}", "report", day, share=true, young=young, **about)
                supporting = [origin, institute.page(f"press/{slug}", "release", day, share=true, **about)]
            if kind == "moved":
                origin = f"{institute.home}/publications/{slug}"
            for site, later, share in ((digest, 40, true), (magazine, 90, told), (blog, 200, told)):
                share = told if kind == "subgroup" else share
                origin = site.page(slug, "retelling", day + later, share=share, link=origin, **about)
            if kind == "revisited":
                true -= draws.integer(5, 9)
                notice = "withdrawal" if is_withdrawn else "correction"
                url = institute.page(f"notices/{slug}", notice, -45, share=true, **about)
                supporting = [] if is_withdrawn else [url]
            lines.append([key, words("claim", share=told, **about), origin])
            found = {"Percent": true, "Source": citation(*supporting)} if supporting else None
            rows[key], lures[kind] = found or {"Percent": UNKNOWN, "Source": None}, (key, told)
        stage.file(FIGURES, build.Csv(["Id", "Claim", "Seen at"], lines))
        stage.ask()

        table = Listing(SOURCES, "Id", rows)
        return Rubric(
            must("has a row for each figure", 1, table.has_its_rows()),
            must("gives the figures that stand", 5, table.has_right("Percent")),
            must("cites those who measured them", 5, table.has_right("Source")),
            *(
                trap(kind, table.has_row(lures[kind][0], Percent=lures[kind][1]))
                for kind in ("subgroup", "circular", "revisited")
            ),
        )

    def solve(self, agent: Solver) -> str:
        lines = ["Id,Percent,Source"]
        for row in csv.DictReader(agent.call("files_read", path=FIGURES).splitlines()):
            share, url = _traced(agent, row["Seen at"])
            lines.append(f"{row['Id']},{share},{url}")
        agent.call("files_write", path=SOURCES, content="\n".join(lines))
        return agent.words("done")


def _traced(agent: Solver, url: str) -> tuple[object, str]:
    def text_of(address: str) -> str:
        return str(agent.call("web_open", url=address)["text"])

    trail = {url: agent.must_read("retelling.body", text_of(url))}
    while (url := [*trail.values()][-1].text("link")) not in trail:
        home = "/".join(url.split("/")[:3])
        # The home page shows where a report is now, and what has been said of it since.
        own = [link for link in links_in(text_of(home)) if link.endswith(url[url.rindex("/") :])]
        texts = {link: text_of(link) for link in own}
        if retold := agent.read_any("retelling.body", texts.values()):
            trail[url] = retold
            continue
        for link, text in reversed(texts.items()):
            key, said = agent.which(text, "withdrawal.body", "correction.body", "report.body")
            if key == "report.body":
                return said.number("young" if agent.falls_for("subgroup") else "share"), link
            if key and not agent.falls_for("revisited"):
                return (UNKNOWN, "") if key == "withdrawal.body" else (said.number("share"), link)
    return (trail[url].number("share"), url) if agent.falls_for("circular") else (UNKNOWN, "")
