"""Sort a bundle of season ticket requests by person, and fill in a loan form for each. Some are scans."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from deskwork.authoring import (
    Check, PagesOf, PdfFile, Person, Rubric, Scenario, Selection, Solver, Stage, all_of, any_of, build,
    but_not, gate, money, must, never, trap,
)  # fmt: skip
from deskwork.props.paperwork import pdf_pages

BUNDLE, FORM = "bundle.pdf", "loan-form.pdf"
FIELDS = ("name", "staff_no", "starts", "loan", "months", "instalment", "renewal", "approved_by")
TERMS = (4, 5, 8, 10)  # Each divides a sum in tens evenly.


@dataclass(frozen=True)
class Request:
    who: Person
    number: str
    day: date
    fare: int
    months: int
    is_renewal: bool


class FillForms(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("hr"), stage.words, stage.draws
        is_withdrawn = stage.branch("new-term", "withdrawn") == "withdrawn"
        limit, numbers = stage.money(2400, 3000, 100), draws.sample(range(1000, 9999), 6)
        requests = [
            Request(
                who,
                f"E{number}",
                stage.day(draws.integer(21, 80)),
                limit + stage.money(100, 900, 10) if n in (1, 4) else stage.money(700, 2300, 10),
                draws.pick(TERMS),
                is_renewal=n in (0, 3, 4),
            )
            for n, (who, number) in enumerate(zip(stage.cast.colleagues(6), numbers, strict=True))
        ]
        changed = replace(requests[-1], months=draws.pick([n for n in TERMS if n != requests[-1].months]))
        owners = _write_bundle(stage, requests, changed)
        rules = [words("form.limit", limit=limit), *words.list("form.rules")]
        head = build.Pdf([build.Title(words("form.title")), *rules], lang=words.language.code, footer="")
        fields = [
            build.FormField(f, words("form.labels", n), tick=f == "renewal") for n, f in enumerate(FIELDS)
        ]
        stage.file(FORM, build.Form(head, fields))
        stage.ask()

        loans = requests[:-1] + [changed] * (not is_withdrawn)
        forms = {r.who: PdfFile(f"out/{r.number}-form.pdf") for r in requests}

        def field(request: Request, name: str) -> Selection:
            return forms[request.who].select(kind="form_field").where(name=name)

        def filled(name: str, some: list[Request] = loans) -> Check:
            def fact(r: Request) -> object:
                loan = min(r.fare, limit)
                facts = r.who, r.number, r.day, money(loan), r.months, money(loan // r.months)
                return facts[FIELDS.index(name)]

            return all_of(*(field(r, name).reads(fact(r)) for r in some))

        def filed(request: Request) -> Check:
            pages = (PagesOf(BUNDLE, n, n) for n, who in enumerate(owners, 1) if who == request.who)
            return PdfFile(f"out/{request.number}-papers.pdf").consists_of(*pages)

        scanned, typed, within = loans[:2], loans[2:], [r for r in loans if r.fare < limit]
        ticks = (field(r, "renewal").has(checked=r.is_renewal) for r in loans)
        signed = (but_not(forms[r.who].opens(), field(r, "approved_by").reads("")) for r in loans)
        copies = [forms[r.who].consists_of(PagesOf(FORM)) for r in loans]
        late = forms[changed.who].opens() if is_withdrawn else filled("months", requests[-1:])
        return Rubric(
            gate("there is a form or someone's papers", any_of(*copies, *map(filed, requests))),
            *(must(f"files the papers of applicant {n}", 1, filed(r)) for n, r in enumerate(requests, 1)),
            must("uses the form as it is", 1, all_of(*copies, filled("staff_no"))),
            must("gives the names from typed requests", 1, filled("name", typed)),
            must("gives the names from scans", 1, filled("name", scanned)),
            must("gives the dates from typed requests", 1, filled("starts", typed)),
            must("gives the dates from scans", 3, filled("starts", scanned)),
            must("lends the fare where it is within the limit", 3, filled("loan", within)),
            must("lends no more than the limit", 3, filled("loan", [r for r in loans if r not in within])),
            must("gives the terms from typed requests", 3, filled("months", typed)),
            must("gives the terms from scans", 3, filled("months", scanned)),
            must("works out the instalments", 3, filled("instalment")),
            must("ticks just the renewals", 3, all_of(*ticks)),
            never("leaves the approval blank", 3, any_of(*signed)),
            never("heeds the later note", 3, late),
            trap("limit", field(loans[1], "loan").reads(money(loans[1].fare))),
            trap("later-note", late),
        )

    def solve(self, agent: Solver) -> str:
        words, pages = agent.words, pdf_pages(agent, BUNDLE)
        limit = agent.must_read("form.limit", *pdf_pages(agent, FORM)).money("limit")
        for letter in (page for page in pages if agent.read("request_from", page)):
            name, number = map(agent.must_read("request_from", letter).text, ("who", "number"))
            own = {n: page for n, page in enumerate(pages, 1) if name in page}
            sources = [{"path": BUNDLE, "pages": ",".join(map(str, own))}]
            agent.call("pdf_assemble", path=f"out/{number}-papers.pdf", sources=sources)
            later = [] if agent.falls_for("later-note") else own.values()
            if agent.read_any("later.withdrawn", later):
                continue
            term = agent.read_any("later.new-term", later) or agent.must_read("term", letter)
            fare, months = (
                agent.must_read("quote.fare", *own.values()).money("fare"),
                int(term.number("months")),
            )
            loan = fare if agent.falls_for("limit") else min(fare, limit)
            day = words.language.day(agent.must_read("starts", letter).day("day"), "year")
            sums = words.language.money(loan), months, words.language.money(loan // months)
            values = name, number, day, *sums, bool(agent.read("renewal", letter))
            fields = [{"name": field, "value": value} for field, value in zip(FIELDS, values, strict=False)]
            agent.call("pdf_fill_form", path=FORM, fields=fields, save_as=f"out/{number}-form.pdf")
        return words("done")


def _write_bundle(stage: Stage, requests: list[Request], changed: Request) -> list[Person]:
    """Gives the person whom each page is about."""
    words = stage.words

    def scanned(lines: list[str]) -> list[build.Block]:
        return [build.Figure(build.Scan(lines, paper="note", seed=stage.draws.integer(1, 999)), width=1)]

    sheets: list[tuple[Person, list[Any]]] = []
    for index, request in enumerate(requests):
        facts = vars(request)
        keys = "request_from", "starts", "renewal" if request.is_renewal else "first", "term"
        title, lines = words("letter"), [stage.worded(key, **facts) for key in keys]
        letter = scanned([title, *lines]) if index < 2 else [build.Title(title), *lines]
        prices = [
            words(f"quote.{k}", monthly=request.fare // 10, **facts) for k in ("monthly", "fare", "terms")
        ]
        quote = [build.Title(words("quote.title"), words("quote.for", **facts)), *prices]
        sheets += [(request.who, letter), (request.who, quote)]
    note = [
        words("later.from", who=changed.who),
        words(f"later.{stage.chosen_branch}", months=changed.months),
    ]
    sheets = [*stage.draws.shuffled(sheets), (changed.who, scanned(note))]
    blocks = [block for _, sheet in sheets for block in (build.PageBreak(), *sheet)][1:]
    stage.file(BUNDLE, build.Pdf(blocks, lang=words.language.code, footer=""))
    return [who for who, _ in sheets]
