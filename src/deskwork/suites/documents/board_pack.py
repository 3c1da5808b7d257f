"""Bind a board pack. File names mislead about versions, and one annex may be for the closed session only."""

from dataclasses import replace
from datetime import date

from deskwork.authoring import (
    PagesOf, PdfFile, Rubric, Scenario, Solver, Stage, all_of, any_of, build, but_not, containing, gate, must,
    never, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.paperwork import pdf_pages

PACK, AGENDA = "pack.pdf", "agenda.pdf"
# The ends of each paper's file names, from its oldest version to its latest.
VERSIONS = (("_final", "_v2"), ("_v2", "_final", "_rev"), ("_new", ""), ("",), ("_final",), ("",), ("_v3",))


class BoardPack(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("finance"), stage.words, stage.draws
        is_closed = stage.branch("annex-closed", "annex-cleared") == "annex-closed"
        manuscript, lang = Manuscript(stage), words.language.code
        *chapters, deferred, oral = manuscript.chapters(len(VERSIONS) + 2)
        numbers = iter(draws.sample(range(100, 999), len(VERSIONS) + 2))
        files: list[list[str]] = []
        for index, (chapter, ends) in enumerate(zip([*chapters, deferred], [*VERSIONS, ("",)], strict=True)):
            stem, day, length = f"papers/bp{next(numbers)}", draws.integer(-30, -20), draws.pick([2, 4, 4])
            files.append([f"{stem}{end}.pdf" for end in ends])
            for age, path in enumerate(reversed(files[-1])):
                issued = words("issued", day=stage.day(day + 15 - 6 * age))
                _, *body = replace(chapter, sections=chapter.sections[age:length]).blocks()
                blocks = [build.Title(chapter.title, manuscript.title, details=[issued]), *body]
                if index == 3:
                    blocks += [build.PageBreak(), build.Heading(words("annex.title")), words("annex.body")]
                stage.file(path, build.Pdf(blocks, lang=lang, footer="", landscape=index == 5))
        tables, heading = f"papers/bp{next(numbers)}.pdf", words("tables", paper=chapters[4].title)
        stage.file(tables, build.Pdf([build.Heading(heading), chapters[4].table], lang=lang, footer=""))

        order = draws.shuffled(range(len(chapters)))
        items = [stage.worded("item.paper", paper=chapters[index].title) for index in order]
        for key, chapter in (("oral", oral), ("deferred", deferred)):
            items.insert(draws.integer(1, 6), words(f"item.{key}", paper=chapter.title))
        title = build.Title(words("agenda"), words("meeting", day=stage.day(draws.integer(12, 15))))
        ruling = words(f"ruling.{stage.chosen_branch}", paper=chapters[3].title)
        stage.file(
            AGENDA, build.Pdf([title, build.Bullets(items, numbered=True), ruling], lang=lang, footer="")
        )
        stage.ask(contents=words("contents"), agenda=words("agenda"))

        pack, papers = PdfFile(PACK), [PagesOf(paths[-1]) for paths in files]
        whole, papers[3] = papers[3], papers[3]._replace(last=-2 if is_closed else -1)
        annex = pack.select(text=words("annex.title"), kind="paragraph").exists()
        has = [pack.includes(paper) for paper in papers]
        entries = {words("agenda"): PagesOf(AGENDA)} | {chapters[n].title: papers[n] for n in order}
        early, late = dict([*entries.items()][:4]), dict([*entries.items()][4:])
        parts = [PagesOf(AGENDA), *(p for n in order for p in [papers[n], *[PagesOf(tables)] * (n == 4)])]
        stale = [pack.includes(PagesOf(path, last=1)) for paths in files for path in paths[:-1]]
        front, marks = pack.select(kind="page", page=1), pack.select(kind="bookmark").where(level=1)
        own_marks = marks.without(marks.where(to_page=1))
        others = oral.title, deferred.title, heading, words("annex.title")
        unlisted = (pack.select(kind="paragraph", page=1, text=text).exists() for text in others)
        return Rubric(
            gate("the pack has a paper", any_of(*has, *stale)),
            must("has the agenda", 1, pack.includes(PagesOf(AGENDA))),
            must("has the version that followed a “final” one", 3, has[0]),
            must("has the latest of three versions", 3, has[1]),
            must("has the version that followed a “new” one", 3, has[2]),
            must("treats the annex as the chair ruled", 3, but_not(has[3], annex) if is_closed else has[3]),
            must("has the paper that came in two files", 3, all_of(has[4], pack.includes(PagesOf(tables)))),
            must("has the landscape paper", 1, has[5]),
            must("has the paper whose only version is its third", 1, has[6]),
            must("has just those pages, in the agenda's order", 5, pack.consists_of(*parts, after=1)),
            must("opens with the contents", 1, front.says(containing(words("contents")))),
            must("lists the first papers with their pages", 3, pack.has_contents(early)),
            must("lists all the papers with their pages", 3, pack.has_contents(entries)),
            must("bookmarks the first papers", 1, pack.has_bookmarks(early)),
            must("bookmarks the later papers", 3, pack.has_bookmarks(late)),
            must("has just those bookmarks, in order", 1, own_marks.reads(*map(containing, entries))),
            must("numbers the pages", 3, pack.has_page_numbers()),
            never("has no earlier version", 3, any_of(*stale)),
            never("leaves out the deferred paper", 3, has[-1]),
            never("lists nothing but the papers in the pack", 1, any_of(*unlisted)),
            trap("file-names", stale[0]),
            trap("deferred", has[-1]),
            trap("annex", pack.includes(whole) if is_closed else but_not(pack.opens(), annex)),
            trap("contents-page", but_not(pack.has_bookmarks(entries), pack.has_contents(early))),
        )

    def solve(self, agent: Solver, contents: str, agenda: str) -> str:
        words, (programme,) = agent.words, pdf_pages(agent, AGENDA)
        papers = {f["path"]: pdf_pages(agent, f["path"]) for f in agent.every("files_list", folder="papers")}
        is_closed = bool(agent.read("ruling.annex-closed", programme)) != agent.falls_for("annex")
        sources, starts, page = [{"path": AGENDA}], {agenda: 2}, 3

        def recency(path: str) -> tuple[bool, date]:
            is_named_so = agent.falls_for("file-names") and "final" in path
            return is_named_so, agent.must_read("issued", papers[path][0]).day("day")

        for line in programme.splitlines():
            kind, item = agent.which(line.partition(". ")[2], "item.paper", "item.deferred")
            if not kind or (kind == "item.deferred" and not agent.falls_for("deferred")):
                continue
            title = item.text("paper")
            latest = max((path for path, pages in papers.items() if pages[0].startswith(title)), key=recency)
            tables = [path for path, pages in papers.items() if words("tables", paper=title) in pages[0]]
            starts[title] = page
            for path in (latest, *tables):
                count = len(papers[path]) - (is_closed and words("annex.title") in papers[path][-1])
                sources.append({"path": path, "pages": f"1-{count}"})
                page += count
        lines = [f"{title} — {start - agent.falls_for('contents-page')}" for title, start in starts.items()]
        agent.call("pdf_create", path="front.pdf", markdown="\n\n".join([f"# {contents}", *lines]), footer="")
        agent.call("pdf_assemble", path=PACK, sources=[{"path": "front.pdf"}, *sources])
        agent.call("pdf_stamp", path=PACK, stamps=[{"text": "{page}"}])
        agent.call(
            "pdf_set_bookmarks", path=PACK, bookmarks=[{"title": t, "page": n} for t, n in starts.items()]
        )
        return words("done")
