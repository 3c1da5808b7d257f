"""Find a carrier's weight limit on a given day. The freshest page is a copy, and a change may not be due."""

from deskwork.apps import web
from deskwork.authoring import Rubric, Scenario, Solver, Stage, added, answer, answering, must, one_of, trap
from deskwork.props.citations import Site

CARRIER = "Swiftbox"


class ParcelLimit(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws, words = stage.cast.colleague("operations"), stage.draws, stage.words
        has_changed = stage.branch("changed-by-then", "changes-later") == "changed-by-then"
        old, new = draws.integer(27, 45), draws.integer(16, 24)
        change = stage.day(draws.integer(1, 4) if has_changed else draws.integer(19, 26))

        carrier = Site(stage, "swiftbox.example", CARRIER)
        guide = carrier.page("help/size-and-weight", "guide", -410, limit=old)
        carrier.page("help/freight", "freight", -200, limit=draws.integer(60, 90, 5))
        notice = carrier.page("news/safer-lifting", "notice", -24, old=old, new=new, day=change)
        copy = Site(stage, "parcelcompare.example", words("comparer")).page("swiftbox", "copy", -2, limit=old)
        report = Site(stage, "depotnews.example", words("paper")).page(
            "lighter-parcels", "report", -20, new=new, day=change
        )
        stage.ask(day=stage.day(6))

        limit, other = (new, old) if has_changed else (old, new)
        supporting = [notice, report] if has_changed else [notice, guide, copy]
        return Rubric(
            must("gives the limit on that day", 5, answer(answering(limit))),
            must("bookmarks a page that bears it out", 3, added(web.bookmarks, url=one_of(*supporting))),
            trap("limit-of-another-day", answer(answering(other))),
        )

    def solve(self, agent: Solver, day: object) -> str:
        pages = (agent.call("web_open", url=hit["url"]) for hit in agent.every("web_search", query=CARRIER))
        url, notice = next((p["url"], said) for p in pages if (said := agent.read("notice.body", p["text"])))
        has_changed = str(notice.day("day")) <= str(day)
        limit = notice.number("old" if has_changed == agent.falls_for("limit-of-another-day") else "new")
        agent.call("web_save_bookmark", url=url)
        return agent.words("done", limit=limit)
