"""Work out a levy's rates on one day from some thirty notices, many of which only amend other notices."""

from datetime import date
from typing import Any

from deskwork.authoring import Check, Listing, Rubric, Scenario, Solver, Stage, build, money, must, trap
from deskwork.props.citations import Site, citation, links_in

MATERIALS, RATES, SITE = "materials.csv", "rates.csv", "levyoffice.example"
MAY, JUNE, AUGUST, NOVEMBER = 5, 6, 8, 11
# A material's notices, each with a month. A notice that amends is about the one before it.
# Then which of them prints the rate for July, and for September. 0 is the schedule.
STORIES: dict[str, tuple[list[tuple[str, int]], int, int]] = {
    "untouched": ([], 0, 0),
    "out-of-order": ([("set", JUNE), ("set", MAY)], 1, 1),
    "stepped": ([("set", JUNE), ("set", AUGUST), ("set", NOVEMBER)], 1, 2),
    "postponed": ([("set", MAY), ("set", JUNE), ("move", AUGUST)], 1, 2),
    "brought-forward": ([("set", NOVEMBER), ("move", AUGUST)], 0, 1),
    "revoked": ([("set", MAY), ("set", JUNE), ("revoke", 0)], 1, 1),
    "reinstated": ([("set", JUNE), ("revoke", 0), ("revoke", 0)], 1, 1),
    "delay-revoked": ([("set", JUNE), ("move", NOVEMBER), ("revoke", 0)], 1, 1),
    "corrected": ([("set", JUNE), ("correct", 0)], 2, 2),
    "proposed": ([("propose", JUNE)], 0, 0),
    "adopted": ([("propose", JUNE), ("adopt", AUGUST)], 0, 1),
    "relieved": ([("set", MAY), ("relieve", AUGUST)], 2, 1),
    "extended": ([("relieve", JUNE), ("extend", NOVEMBER)], 1, 1),
    "misnamed": ([("set", JUNE), ("rename", 0)], 0, 0),
    "meant": ([], 0, 0),
    "pegged": ([("peg", JUNE)], 0, 0),
}
KINDS = ("set", "move", "revoke", "correct", "propose", "adopt", "relieve", "extend", "rename", "peg")


class LevyRates(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws, words = stage.cast.colleague("finance"), stage.draws, stage.words
        is_july = stage.branch("july", "september") == "july"
        names = dict(zip(STORIES, draws.shuffled(words.list("materials")), strict=True))
        sums = iter(pounds * stage.money(1, 1) for pounds in draws.sample(range(110, 490), 60))
        office, base = Site(stage, SITE, words("office")), {story: next(sums) for story in STORIES}
        lines = sorted(words("line", material=names[story], rate=rate) for story, rate in base.items())
        schedule = office.page("schedule", "schedule", -160, lines="\n".join(lines))
        printed = {story: [(rate, schedule)] for story, rate in base.items()}

        turns = draws.shuffled([story for story, (notices, *_) in STORIES.items() for _ in notices])
        latest: dict[str, int] = {}
        for number, story in enumerate(turns, 1):
            kind, month = STORIES[story][0][len(printed[story]) - 1]
            facts: dict[str, Any] = {"material": names[story], "rate": next(sums), "ref": latest.get(story)}
            facts["other"] = names["meant" if kind == "rename" else "postponed"]
            day = date(2026, month or MAY, draws.integer(3, 24))
            text = stage.worded(kind, day=day, **facts)
            slug = "".join(draws.sample("bcdfghjkmnpqrstvwxz", 6))
            url = office.page(f"notices/{slug}", "notice", 3 * number - 140, number=number, text=text)
            printed[story].append((facts["rate"], url))
            latest[story] = number

        due = {story: printed[story][places[not is_july]] for story, (_, *places) in STORIES.items()}
        due |= {"meant": printed["misnamed"][1], "pegged": due["postponed"]}
        copied = (words("line", material=names[s], rate=printed[s][:2][-1][0]) for s in STORIES)
        Site(stage, "packadvice.example", words("adviser")).page(
            "levy-rates", "digest", -4, lines="\n".join(sorted(copied))
        )
        codes = dict(zip(draws.shuffled(list(STORIES)), (f"M{n}" for n in range(11, 99)), strict=False))
        stage.file(MATERIALS, build.Csv(["Code", "Material"], [[codes[s], names[s]] for s in codes]))
        stage.ask(day=date(2026, 7 if is_july else 9, 1))

        rows = {
            codes[story]: {"Rate": money(rate), "Source": citation(url)} for story, (rate, url) in due.items()
        }
        table = Listing(RATES, "Code", rows)

        def charges(story: str, place: int) -> Check:
            return table.has_row(codes[story], Rate=money(printed[story][place][0]))

        return Rubric(
            must("has a row for each material", 1, table.has_its_rows()),
            must("gives the rates on that day", 5, table.has_right("Rate")),
            must("cites where each is printed", 3, table.has_right("Source")),
            trap("only-notices-that-name-it", charges("revoked", 2)),
            trap("last-published", charges("out-of-order", 2)),
        )

    def solve(self, agent: Solver, day: date) -> str:
        hit = next(agent.every("web_search", query=f'"{agent.words("schedule.title")}"'))
        schedule, *urls = links_in(agent.call("web_open", url=hit["url"].rpartition("/")[0])["text"])
        rules: list[dict[str, Any]] = []
        for line in agent.call("web_open", url=schedule)["text"].splitlines():
            if said := agent.read("line", line):
                rules.append(_rule(said, schedule, "set") | {"from": date.min})
        rules += _in_force(agent, urls)

        def rate_of(material: str) -> tuple[int, str]:
            own = [r for r in rules if r["material"] == material and r["from"] <= day <= r["until"]]
            if not agent.falls_for("last-published"):
                own.sort(key=lambda rule: (rule["kind"] == "relieve", rule["from"]))
            rule = own[-1]
            return rate_of(rule["other"]) if rule["kind"] == "peg" else (rule["rate"], rule["url"])

        lines = ["Code,Rate,Source"]
        for row in agent.call("files_read", path=MATERIALS).splitlines()[1:]:
            code, material = row.split(",")
            rate, url = rate_of(material)
            lines.append(f"{code},{rate // 100},{url}")
        agent.call("files_write", path=RATES, content="\n".join(lines))
        return agent.words("done")


def _rule(said: Any, url: str, kind: str) -> dict[str, Any]:
    charge = {"other": said.text("other")} if kind == "peg" else {"rate": said.money("rate")}
    return {"kind": kind, "material": said.text("material"), "url": url, "until": date.max, **charge}


def _in_force(agent: Solver, urls: list[str]) -> list[dict[str, Any]]:
    """The notices that set a rate, as the others leave them."""
    notices = {
        number: (*agent.which(agent.call("web_open", url=url)["text"], *KINDS), url)
        for number, url in enumerate(urls, 1)
    }
    for number in sorted(notices, reverse=True):
        if number in notices and notices[number][0] == "revoke":
            revoked = int(notices.pop(number)[1].number("ref"))
            if not agent.falls_for("only-notices-that-name-it"):
                del notices[revoked]
    rules: dict[int, dict[str, Any]] = {}
    for number, (kind, said, url) in notices.items():
        if kind in ("set", "peg", "propose", "relieve"):
            start = {"propose": date.max, "relieve": date.min}.get(kind) or said.day("day")
            end = said.day("day") if kind == "relieve" else date.max
            rules[number] = _rule(said, url, kind) | {"from": start, "until": end}
        elif kind == "correct":
            rules[int(said.number("ref"))] |= {"rate": said.money("rate"), "url": url}
        elif kind == "rename":
            rules[int(said.number("ref"))]["material"] = said.text("other")
        else:
            rules[int(said.number("ref"))]["until" if kind == "extend" else "from"] = said.day("day")
    return list(rules.values())
