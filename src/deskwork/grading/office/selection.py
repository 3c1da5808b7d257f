"""Some elements of a deliverable, and all that can be asked of them. Each check fails when there are none."""

from collections.abc import Collection, Sequence
from typing import Any

from deskwork.grading.check import Check
from deskwork.grading.matches import Match, as_match, one_of
from deskwork.grading.office import (
    charts,
    connectors,
    embedding,
    fields,
    figures,
    geometry,
    links,
    looks,
    motion,
    narrowing,
    pages,
    presence,
    revisions,
    sheet_rules,
    wording,
)
from deskwork.grading.office.changes import Allowance, is_changed
from deskwork.grading.office.query import Query


class Selection(Query):
    def select(
        self,
        *,
        exactly: str | Collection[str] = (),
        hidden: bool | None = False,
        anywhere: bool = False,
        **conditions: Any,
    ) -> "Selection":
        """The elements inside these that meet a `Selector`'s conditions. `exactly` gives their whole text."""
        return Selection(**vars(narrowing.select(self, conditions, exactly, hidden, anywhere)))

    def where(self, **properties: object) -> "Selection":
        """Those that have these properties."""
        return Selection(**vars(narrowing.where(self, properties)))

    def slides(self, *titles: object, hidden: bool | None = False) -> "Selection":
        """The slides that have any of these titles, wherever they stand."""
        return self.select(kind="slide", hidden=hidden).where(title=one_of(*titles))

    def points(self) -> "Selection":
        """The paragraphs in these slides' body placeholders."""
        return self.select(kind="shape", role="body").select(kind="paragraph")

    def speaker_notes(self) -> "Selection":
        """Their paragraphs."""
        return self.select(kind="note").select(kind="paragraph")

    def without(self, other: Query) -> "Selection":
        """Those that are not among the others, nor inside one."""
        return Selection(**vars(narrowing.without(self, other)))

    def nth(self, number: int) -> "Selection":
        """Counted from 1 in reading order, or from -1 backwards."""
        return Selection(**vars(narrowing.nth(self, number)))

    def sections(self) -> "Selection":
        """The sections of a Word document that these stand in."""
        return Selection(**vars(pages.sections(self)))

    def exists(self) -> Check:
        return self.count(at_least=1)

    def count(
        self, exactly: int | None = None, /, *, at_least: int | None = None, at_most: int | None = None
    ) -> Check:
        return presence.count(self, exactly, at_least, at_most)

    def is_gone(self) -> Check:
        """The input had some. None is left, not even hidden."""
        return presence.is_gone(self)

    def says(self, expected: object) -> Check:
        """Their text, taken together, meets a `Match`, contains these words, or states this fact."""
        return wording.says(self, expected)

    def reads(self, *texts: object) -> Check:
        """There is one for each text, in this order, and no other."""
        return wording.reads(self, texts)

    def in_order(self, *texts: object) -> Check:
        """Each text is that of just one of them, and they come in this order. Others may stand between."""
        return wording.in_order(self, texts)

    def has(self, *, on: str | None = None, **properties: object) -> Check:
        """Every one has these properties, in all its text or else `on` some words."""
        return looks.has(self, properties, on)

    def looks_like(self, example: str, *properties: str, **conditions: Any) -> Check:
        """These properties are as in an input file: in the same selection there, or by `conditions`."""
        model = Selection(example).select(**conditions) if conditions else self
        return looks.looks_like(self, example, model, properties)

    def cell(self, reference: str) -> figures.Figure:
        """`Sheet!B2`, or `B2` of the first sheet or table."""
        return figures.cell_at(self, reference)

    def figure(self, label: object, *, under: object = None) -> figures.Figure:
        """The value beside a label in any sheet or table, or in the label's row `under` a heading."""
        return figures.labelled(self, label, under)

    def shows_from(self, corner: str, *rows: Sequence[object]) -> Check:
        """The cells from `Sheet!B2` rightwards and downwards show these facts."""
        return figures.block(self, corner, rows)

    def validates(
        self,
        accepted: sheet_rules.Entries,
        refused: sheet_rules.Entries,
        given: sheet_rules.Entries | None = None,
    ) -> Check:
        """These sheets take some entries and stop others, with all of them and `given` in place."""
        return sheet_rules.validates(self, accepted, refused, given or {})

    def highlights(
        self, fill: str, cells: Sequence[str], others: Sequence[str], given: sheet_rules.Entries | None = None
    ) -> Check:
        """Conditional formats give some cells of these sheets this fill, and not the others."""
        return sheet_rules.highlights(self, fill, cells, others, given or {})

    def plots(
        self,
        series: charts.Series,
        *,
        by: Sequence[object] | None = None,
        type: str | Collection[str] = (),
        title: str | Match | None = None,
        in_order: bool = False,
        from_cells: bool = False,
    ) -> Check:
        """A native chart here has just these series, `{name: values}` or one list, `by` these categories."""
        return charts.plots(
            self, charts.Plot(series, by, type, title, in_order=in_order, from_cells=from_cells)
        )

    def is_in_bounds(self, *, margin: float = 0) -> Check:
        return geometry.is_in_bounds(self, margin)

    def does_not_overlap(self, other: Query | None = None) -> Check:
        """One another, or else the others."""
        return geometry.does_not_overlap(self, other)

    def covers_no_cells(self) -> Check:
        return geometry.covers_no_cells(self)

    def is_aligned(self, edge: str) -> Check:
        """By their left, center, right, top, middle or bottom."""
        return geometry.is_aligned(self, edge)

    def is_evenly_spaced(self, direction: str) -> Check:
        """Across or down."""
        return geometry.is_evenly_spaced(self, direction)

    def stands(self, relation: str, other: Query) -> Check:
        """Left of, right of, above, below or inside all the others on the same slide."""
        return geometry.stands(self, relation, other)

    def keeps_proportions(self) -> Check:
        """No picture is stretched. Cropping is not stretching."""
        return geometry.keeps_proportions(self)

    def embeds(self, source: str) -> Check:
        """Each of these pictures or clips is a copy of that input file, kept in the document."""
        return embedding.embeds(self, source)

    def points_to(self, other: Query, **line: object) -> Check:
        """From each, a glued arrow runs to one of the others. `line` has its properties."""
        return connectors.connects(self, other, line, directed=True)

    def is_joined_to(self, other: Query, **line: object) -> Check:
        """As `points_to`, with any arrowheads or none."""
        return connectors.connects(self, other, line, directed=False)

    def links_to(self, target: str | Query, *, on: str | None = None) -> Check:
        """Each has a link, and all its links, or those `on` some words, lead to this address or selection."""
        return links.links_to(self, target, on)

    def animated(self, role: str = "entrance", **properties: object) -> motion.Step:
        """A step for `plays`."""
        return motion.step(self, role, properties)

    def plays(self, *steps: motion.Step) -> Check:
        """Each of these slides has just these animations, in this order."""
        return motion.plays(self, steps)

    def has_transition(self, **properties: object) -> Check:
        return motion.has_transition(self, properties)

    def has_header(self, text: str | Match, *, first_page: bool = False) -> Check:
        """On every page that these may be on in Word, or only on their section's `first_page`."""
        return pages.has_margin(self, "header", as_match(text), first_page=first_page)

    def has_footer(self, text: str | Match, *, first_page: bool = False) -> Check:
        """As `has_header`. A live page number reads `{page}`, at the end of its line."""
        return pages.has_margin(self, "footer", as_match(text), first_page=first_page)

    def is_on_page(self, number: int) -> Check:
        """By Word's breaks and restarts alone, so only for what follows one closely."""
        return pages.is_on_page(self, number)

    def is_counted(self) -> Check:
        """Each has an automatic number, from one counter that nothing else uses."""
        return fields.is_counted(self)

    def lists(self, *entries: str) -> Check:
        """The saved result of this contents field is just these entries, with any page numbers."""
        return fields.lists(self, entries)

    def is_settled(self) -> Check:
        """They hold no tracked change."""
        return revisions.is_settled(self)

    def is_tracked_from(self, original: str, *, by: str | Match) -> Check:
        """Each paragraph has tracked changes by this author, and rejecting them would give this text."""
        return revisions.is_tracked_from(self, original, as_match(by))

    def is_changed(self) -> Check:
        """For `never`: something in these differs from the input."""
        return is_changed(self)

    def may_change(self, *properties: str) -> Allowance:
        """For `changed_outside`, as are the next two. A bare selection allows all three."""
        return Allowance(self, "changed", properties)

    def may_be_added(self) -> Allowance:
        return Allowance(self, "added")

    def may_be_removed(self) -> Allowance:
        return Allowance(self, "removed")
