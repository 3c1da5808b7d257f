"""Check what a supplier says of itself. It has a former name, a namesake, and an advert posing as news."""

from collections import defaultdict
from typing import Any

from deskwork.authoring import Listing, Rubric, Scenario, Solver, Stage, build, must, trap
from deskwork.props.citations import Site, citation

PROFILE, CHECKS, RIVAL = "profile.pdf", "checks.csv", "Aldwick Weavers"
STEMS = ("Norvale", "Brindel", "Tessara", "Halvern", "Orlume", "Kestrin")
TOPICS = ("founded", "certificate", "staff", "fines", "punctual", "prize", "solar")
LETTERS = "ABCDEFG"
VERDICTS = {True: "confirmed", False: "refuted", None: "unverified"}


class SupplierClaims(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws, words = stage.cast.colleague("operations"), stage.draws, stage.words
        stem, old_stem = draws.sample(STEMS, 2)
        firm, former, namesake = f"{stem} Textiles", f"{old_stem} Mills", f"{stem} Textile Trading"
        fine_stands = stage.branch("fine-upheld", "fine-quashed") == "fine-upheld"
        is_so = dict(zip(["founded", "certificate"], draws.shuffled([True, False]), strict=True))
        is_so |= dict(zip(["staff", "prize"], draws.shuffled([True, False]), strict=True))
        has_panels = draws.chance(0.5)
        year, staff = draws.integer(1988, 2004), draws.integer(300, 500, 50)
        domains = (stem.lower(), "firmregister", "fibremark", "weavingweek", "riverwatch", "loomawards")
        own, register, certifier, paper, inspectorate, awards = (
            Site(stage, f"{domain}.example", name)
            for domain, name in zip(domains, [firm, *words.list("sites")], strict=True)
        )
        claims = [words(f"claims.{claim}", year=year, staff=staff) for claim in TOPICS]
        listed = [f"{key}. {claim}" for key, claim in zip(LETTERS, claims, strict=True)]
        stage.file(PROFILE, build.Pdf([build.Title(firm), words("intro"), *listed], lang=words.language.code))
        own.page("about", "about", -70, firm=firm, claims=" ".join(claims))
        paper.page("partners/on-time", "advert", -50, firm=firm)

        real, other = (year, year + 9) if is_so["founded"] else (year + draws.integer(6, 12), year)
        entry = register.page(f"{stem.lower()}-textiles", "entry", -20, firm=firm, year=real, former=former)
        register.page(f"{stem.lower()}-textile-trading", "namesake", -20, firm=namesake, year=other)

        certifier.page("holders/annual-list", "holders", -155, firm=firm, other=namesake)
        lost, kept = (namesake, firm) if is_so["certificate"] else (firm, namesake)
        audits = certifier.page("notices/spring-audits", "audits", -15, lost=lost, kept=kept)

        counts = [staff + draws.integer(20, 60), staff - draws.integer(90, 140)]
        true, printed = counts if is_so["staff"] else counts[::-1]
        paper.page("visits/weaving-shed", "visit", -40, firm=firm, count=printed)
        erratum = paper.page("corrections", "erratum", -33, firm=firm, count=true)

        fine = inspectorate.page("penalties/dye-discharge", "fine", -520, firm=former)
        appeal = inspectorate.page(
            "appeals/dye-discharge", "upheld" if fine_stands else "quashed", -210, firm=former
        )

        awards.page("shortlist", "shortlist", -260, firm=firm, other=RIVAL)
        winner, second = (firm, RIVAL) if is_so["prize"] else (RIVAL, firm)
        prize = [
            site.page("mill-of-the-year", "winner", -215, winner=winner, second=second)
            for site in (awards, paper)
        ]
        roof = paper.page("visits/solar-roof", "roof", -90, firm=firm if has_panels else namesake)
        stage.ask(firm=firm)

        found: dict[str, tuple[bool | None, list[str]]] = {
            "founded": (is_so["founded"], [entry]),
            "certificate": (is_so["certificate"], [audits]),
            "staff": (is_so["staff"], [erratum]),
            "fines": (not fine_stands, [appeal, *[fine] * fine_stands]),
            "punctual": (None, []),
            "prize": (is_so["prize"], prize),
            "solar": (True, [roof]) if has_panels else (None, []),
        }
        rows = {
            key: {"Verdict": VERDICTS[holds], "Source": citation(*urls) if urls else None}
            for key, (holds, urls) in zip(LETTERS, found.values(), strict=True)
        }
        table = Listing(CHECKS, "Claim", rows)
        return Rubric(
            must("has a row for each claim", 1, table.has_its_rows()),
            must("gives the verdicts", 5, table.has_right("Verdict")),
            must("cites a page that settles each", 5, table.has_right("Source")),
            trap("advert-as-evidence", table.has_row("E", Verdict="confirmed")),
            trap("uncorrected-article", table.has_row("C", Verdict=VERDICTS[not is_so["staff"]])),
        )

    def solve(self, agent: Solver, firm: str) -> str:
        profile = agent.call("files_read", path=PROFILE)
        lines = "\n".join(line.partition(". ")[2] for line in profile.splitlines())
        pages = defaultdict[str, list[tuple[Any, str]]](list)

        def look_up(name: str) -> None:
            kinds = ("entry", "audits", "visit", "erratum", "upheld", "quashed", "winner", "roof", "advert")
            for hit in agent.every("web_search", query=f'"{name}"'):
                text = agent.call("web_open", url=hit["url"])["text"]
                key, said = agent.which(text, *(f"{kind}.body" for kind in kinds))
                pages[key.removesuffix(".body")].append((said, hit["url"]))

        def judged(kind: str, blank: str, claimed: str) -> tuple[bool | None, str]:
            said, url = pages[kind][0]
            return said.text(blank) == claimed, url

        look_up(firm)
        look_up(pages["entry"][0][0].text("former"))
        counted, url = pages["visit" if agent.falls_for("uncorrected-article") else "erratum"][0]
        found = [
            judged("entry", "year", agent.must_read("claims.founded", lines).text("year")),
            judged("audits", "kept", firm),
            (counted.number("count") > agent.must_read("claims.staff", lines).number("staff"), url),
            (bool(pages["quashed"]), (pages["quashed"] or pages["upheld"])[0][1]),
            judged("advert", "firm", firm) if agent.falls_for("advert-as-evidence") else (None, ""),
            judged("winner", "winner", firm),
            next(((True, url) for said, url in pages["roof"] if said.text("firm") == firm), (None, "")),
        ]
        rows = [f"{key},{VERDICTS[holds]},{url}" for key, (holds, url) in zip(LETTERS, found, strict=True)]
        agent.call("files_write", path=CHECKS, content="\n".join(["Claim,Verdict,Source", *rows]))
        return agent.words("done")
