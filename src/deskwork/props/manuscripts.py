"""A long report to work on: a review of a company's branches, made of seeded figures and varied wordings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from deskwork.documents import build
from deskwork.language.phrases import Phrasebook
from deskwork.tasks.stage import Stage

_PHRASES = Phrasebook(Path(__file__).with_suffix(".toml"))
_TOPICS = ("staff", "deliveries", "stock", "safety", "energy", "customers")


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[build.Paragraph]
    table: build.Table | None
    """With its caption. It belongs between the two paragraphs."""


@dataclass(frozen=True)
class Chapter:
    site: str
    title: str
    lead: build.Paragraph
    sections: Sequence[Section]
    actions: build.Bullets

    @property
    def table(self) -> build.Table:
        return next(section.table for section in self.sections if section.table)

    def blocks(self, number: int | None = None) -> list[build.Block]:
        """Tidy. With a `number`, its headings begin with typed ones: 2, 2.1."""
        blocks: list[build.Block] = [build.Heading(f"{number or ''} {self.title}".strip()), self.lead]
        for place, section in enumerate(self.sections, 1):
            heading = build.Heading(f"{number}.{place} {section.title}" if number else section.title, 2)
            first, *rest = section.paragraphs
            blocks += [heading, first, *filter(None, [section.table]), *rest]
        return [*blocks, self.actions]


class Manuscript:
    """No two of its headings, captions, paragraphs or list items read alike. A chapter fills 1.5 pages."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._draws = stage, stage.draws.stream("manuscript")
        self._words = _PHRASES(stage.words.language)
        self._joint = "" if stage.words.language.code == "zh" else " "
        self._sites = self._draws.shuffled(self._words.list("sites"))
        self.title, self.subtitle = self._words("title"), self._words("subtitle")
        self.opening = [build.Paragraph(text) for text in self._words.list("opening")]

    def sites(self, count: int) -> list[str]:
        """Names that it has not yet used. There are twelve."""
        return [self._sites.pop() for _ in range(count)]

    def chapters(self, count: int, *, months: int = 6) -> list[Chapter]:
        """Each is about another site, and has four sections and a table with a row for each month."""
        return [self._chapter(site, months) for site in self.sites(count)]

    def untidy(self, block: build.Paragraph) -> build.Paragraph:
        """As if pasted from elsewhere: in a stray font, size and spacing, but with its emphasis."""
        pick = self._draws.pick
        font, size = pick(["", *self._words.list("stray_fonts")]), pick([None, 10.5, 11.5])
        pieces = [build.Run(p) if isinstance(p, str) else p for p in build.inlines(block.text)]
        runs = [replace(p, font=font, size=size) if isinstance(p, build.Run) else p for p in pieces]
        return build.Paragraph(runs, build.Layout(line=pick([None, 1, 2]), after=pick([None, 2, 16])))

    def faked(self, heading: build.Heading) -> build.Paragraph:
        """Body text that only looks like a heading."""
        size = self._draws.pick([12, 14])
        return build.Paragraph(build.Run(build.bare(heading.text), bold=True, size=size))

    def _chapter(self, site: str, months: int) -> Chapter:
        topics, tabled = self._draws.sample(_TOPICS, 4), self._draws.integer(0, 2)
        sections = []
        for place, topic in enumerate(topics):
            facts, more = self._said(f"{topic}.facts", site, 2), self._said(f"{topic}.more", site, 4)
            texts = [facts[0], *more[:3]], [facts[1], more[3], *self._said("outlook", site, 2)]
            table = self._table(topic, site, months) if place == tabled else None
            title = self._words(f"{topic}.title", site=site)
            sections.append(Section(title, [self._paragraph(text) for text in texts], table))
        lead = self._paragraph([*self._said("lead", site, 1), *self._said("visit", site, 2)])
        actions = build.Bullets(self._said("actions", site, 3))
        return Chapter(site, self._words("chapter", site=site), lead, sections, actions)

    def _said(self, key: str, site: str, count: int) -> list[str]:
        draw, stage = self._draws.integer, self._stage
        return [
            self._words(
                key,
                wording,
                site=site,
                few=draw(3, 9),
                some=draw(12, 48),
                many=draw(120, 940),
                sum=draw(8, 95) * 10_000 * stage.words.language.price_level,
                day=stage.day(draw(20, 150)),
            )
            for wording in self._draws.sample(self._words.wordings(key), count)
        ]

    def _paragraph(self, sentences: Iterable[str]) -> build.Paragraph:
        """One asterisk marks italics, and two bold."""
        pieces = re.findall(r"(\**)([^*]+)\1", self._joint.join(sentences))
        return build.Paragraph(
            [build.Run(text, bold=mark == "**" or None, italic=mark == "*" or None) for mark, text in pieces]
        )

    def _table(self, topic: str, site: str, months: int) -> build.Table:
        caption, *columns = (text.format(site=site) for text in self._words.list(f"{topic}.table"))
        month, *names = self._words.list("months")
        rows = [
            [name, *(str(self._draws.integer(*span)) for span in ((400, 980), (40, 190), (2, 29)))]
            for name in names[-months:]
        ]
        return build.Table([month, *columns], rows, caption=caption)
