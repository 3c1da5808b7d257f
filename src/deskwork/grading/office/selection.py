"""Some elements of a deliverable, and all that can be asked of them. Each check fails when there are none."""

from collections.abc import Collection, Sequence
from typing import Any

from deskwork.config.errors import AuthoringError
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


class Selection:
    """Made by a `Deliverable`, and narrowed by `select` and its like. docs/document-checks.md has more."""

    def __init__(self, query: Query) -> None:
        self._query = query

    def __str__(self) -> str:
        return str(self._query)

    @property
    def path(self) -> str:
        """Of the file that they are in."""
        return self._query.path

    def select(
        self,
        *,
        exactly: str | Match | Collection[str | Match] = (),
        hidden: bool | None = False,
        anywhere: bool = False,
        **conditions: Any,
    ) -> "Selection":
        """The elements inside these that meet every condition. `exactly` gives their whole text."""
        return Selection(narrowing.select(self._query, conditions, exactly, hidden, anywhere))

    def where(self, **properties: object) -> "Selection":
        """Those that have these properties."""
        return Selection(narrowing.where(self._query, properties))

    def slides(self, *titles: object, hidden: bool | None = False) -> "Selection":
        """The slides that have any of these titles, wherever they stand."""
        return self.select(kind="slide", hidden=hidden).where(title=one_of(*titles))

    def bullets(self) -> "Selection":
        """The paragraphs in these slides' body placeholders."""
        return self.select(kind="shape", role="body").select(kind="paragraph")

    def speaker_notes(self) -> "Selection":
        """The paragraphs of these slides' notes."""
        return self.select(kind="note").select(kind="paragraph")

    def without(self, other: "Selection") -> "Selection":
        """Those that are not among the others, nor inside one."""
        return Selection(narrowing.without(self._query, self._beside(other)))

    def nth(self, number: int) -> "Selection":
        """Counted from 1 in reading order, or from -1 backwards."""
        return Selection(narrowing.nth(self._query, number))

    def sections(self) -> "Selection":
        """The sections of a Word document that these stand in."""
        return Selection(pages.sections(self._query))

    def exists(self) -> Check:
        """There is at least one."""
        return self.count(at_least=1)

    def count(
        self, exactly: int | None = None, /, *, at_least: int | None = None, at_most: int | None = None
    ) -> Check:
        """There are so many, and never none."""
        return presence.count(self._query, exactly, at_least, at_most)

    def is_gone(self) -> Check:
        """The input had some. None is left, not even hidden."""
        return presence.is_gone(self._query)

    def says(self, expected: object) -> Check:
        """Their text, taken together, meets a `Match`, contains these words, or states this fact."""
        return wording.says(self._query, expected)

    def reads(self, *texts: object) -> Check:
        """There is one for each text, in this order, and no other."""
        return wording.reads(self._query, texts)

    def in_order(self, *texts: object) -> Check:
        """Each text is that of just one of them, and they come in this order. Others may stand between."""
        return wording.in_order(self._query, texts)

    def has(self, *, on: str | None = None, **properties: object) -> Check:
        """Every one has these properties, in all its text or else `on` some words."""
        return looks.has(self._query, properties, on)

    def looks_like(self, example: str, *properties: str, **conditions: Any) -> Check:
        """These properties are as in an input file: in the same selection there, or by `conditions`."""
        model = Selection(Query(example)).select(**conditions) if conditions else self
        return looks.looks_like(self._query, example, model._query, properties)

    def cell(self, reference: str) -> figures.Figure:
        """`Sheet!B2`, or `B2` of the first sheet or table."""
        return figures.cell_at(self._query, reference)

    def figure(self, label: object, *, under: object = None) -> figures.Figure:
        """The value beside a label in any sheet or table, or in the label's row `under` a heading."""
        return figures.labelled(self._query, label, under)

    def shows_from(self, corner: str, *rows: Sequence[object]) -> Check:
        """The cells from `Sheet!B2` rightwards and downwards show these facts."""
        return figures.block(self._query, corner, rows)

    def validates(
        self,
        accepted: sheet_rules.Entries,
        refused: sheet_rules.Entries,
        given: sheet_rules.Entries | None = None,
    ) -> Check:
        """These sheets take some entries and stop others, with all of them and `given` in place."""
        return sheet_rules.validates(self._query, accepted, refused, given or {})

    def highlights(
        self, fill: str, cells: Sequence[str], others: Sequence[str], given: sheet_rules.Entries | None = None
    ) -> Check:
        """Conditional formats give some cells of these sheets this fill, and not the others."""
        return sheet_rules.highlights(self._query, fill, cells, others, given or {})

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
        plot = charts.Plot(series, by, type, title, in_order=in_order, from_cells=from_cells)
        return charts.plots(self._query, plot)

    def is_in_bounds(self, *, margin: float = 0) -> Check:
        """They lie on their slide, page or sheet, and `margin` points inside its edges."""
        return geometry.is_in_bounds(self._query, margin)

    def does_not_overlap(self, other: "Selection | None" = None) -> Check:
        """One another, or else the others."""
        return geometry.does_not_overlap(self._query, None if other is None else self._beside(other))

    def covers_no_cells(self) -> Check:
        """These drawings on a sheet hide no cell that has a value."""
        return geometry.covers_no_cells(self._query)

    def is_aligned(self, edge: str) -> Check:
        """By their left, center, right, top, middle or bottom."""
        return geometry.is_aligned(self._query, edge)

    def is_evenly_spaced(self, direction: str) -> Check:
        """Across or down."""
        return geometry.is_evenly_spaced(self._query, direction)

    def stands(self, relation: str, other: "Selection") -> Check:
        """Left of, right of, above, below or inside all the others on the same slide."""
        return geometry.stands(self._query, relation, self._beside(other))

    def takes_place_of(self, old: "Selection") -> Check:
        """Each spans half the width and height of this drawing of the input. A table need not be as high."""
        return geometry.takes_place_of(self._query, self._beside(old))

    def keeps_proportions(self) -> Check:
        """No picture is stretched. Cropping is not stretching."""
        return geometry.keeps_proportions(self._query)

    def embeds(self, source: str) -> Check:
        """Each of these pictures or clips is a copy of that input file, kept in the document."""
        return embedding.embeds(self._query, source)

    def points_to(self, other: "Selection", **line: object) -> Check:
        """From each, a glued arrow runs to one of the others. `line` has its properties."""
        return connectors.connects(self._query, self._beside(other), line, directed=True)

    def is_joined_to(self, other: "Selection", **line: object) -> Check:
        """As `points_to`, with any arrowheads or none."""
        return connectors.connects(self._query, self._beside(other), line, directed=False)

    def links_to(self, target: "str | Selection", *, on: str | None = None) -> Check:
        """Each has a link, and all its links, or those `on` some words, lead to this address or selection."""
        return links.links_to(self._query, target if isinstance(target, str) else self._beside(target), on)

    def animated(self, role: str = "entrance", **properties: object) -> motion.Step:
        """A step for `plays`."""
        return motion.step(self._query, role, properties)

    def plays(self, *steps: motion.Step) -> Check:
        """Each of these slides has just these animations, in this order."""
        return motion.plays(self._query, steps)

    def has_transition(self, **properties: object) -> Check:
        """Each of these slides has a transition with these properties."""
        return motion.has_transition(self._query, properties)

    def has_header(self, text: str | Match, *, first_page: bool = False) -> Check:
        """On every page that these may be on, or only on the `first_page` of their section or sheet."""
        return pages.has_margin(self._query, "header", as_match(text), first_page=first_page)

    def has_footer(self, text: str | Match, *, first_page: bool = False) -> Check:
        """As `has_header`. A live page number reads `{page}` at its line's end, or `&[Page]` on a sheet."""
        return pages.has_margin(self._query, "footer", as_match(text), first_page=first_page)

    def is_on_page(self, number: int) -> Check:
        """By Word's breaks and restarts alone, so only for what follows one closely."""
        return pages.is_on_page(self._query, number)

    def is_auto_numbered(self) -> Check:
        """Each has an automatic number, from one counter that nothing else uses."""
        return fields.is_auto_numbered(self._query)

    def has_entries(self, *entries: str) -> Check:
        """The saved result of this contents field is just these entries, with any page numbers."""
        return fields.has_entries(self._query, entries)

    def has_no_revisions(self) -> Check:
        """They hold no tracked change."""
        return revisions.has_no_revisions(self._query)

    def is_tracked_from(self, original: str, *, by: str | Match) -> Check:
        """Each paragraph has tracked changes by this author, and rejecting them would give this text."""
        return revisions.is_tracked_from(self._query, original, as_match(by))

    def is_changed(self) -> Check:
        """For `never`: something in these differs from the input."""
        return is_changed(self._query)

    def may_change(self, *properties: str) -> Allowance:
        """For `changed_outside`: these properties may change, in them and in all that they hold."""
        return Allowance(self._query, "changed", properties)

    def may_be_added(self) -> Allowance:
        """For `changed_outside`: such elements may be new."""
        return Allowance(self._query, "added")

    def may_be_removed(self) -> Allowance:
        """For `changed_outside`: such elements may have gone."""
        return Allowance(self._query, "removed")

    def _beside(self, other: object) -> Query:
        """The query of another selection, which must be from the same file."""
        if not isinstance(other, Selection):
            raise AuthoringError(f"Expected a selection from {self.path}, not {other}.")
        self._query.require_same_file(other._query)
        return other._query
