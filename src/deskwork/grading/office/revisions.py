"""Whether a paragraph's tracked changes are settled, or still there to be decided."""

from collections import Counter
from collections.abc import Iterator

from deskwork.documents import Element, describe
from deskwork.grading.check import Check
from deskwork.grading.matches import Match
from deskwork.grading.office.query import Query
from deskwork.grading.work import Work
from deskwork.language.folding import fold


def has_no_revisions(query: Query) -> Check:
    def faults(work: Work) -> Iterator[str]:
        for element in query.found(work)[1]:
            for change in _revisions(element):
                yield f"{describe(element)} still has a tracked {change.role} by {change.props.get('author')}"

    return query.check("no tracked change", faults)


def is_tracked_from(query: Query, original: str, author: Match) -> Check:
    def faults(work: Work) -> Iterator[str]:
        for element in query.found(work)[1]:
            changes, letters = _revisions(element), _letters(element.text)
            for change in changes:
                if not author.holds(by := change.props.get("author", ""), work.setting):
                    yield f"{describe(element)} has a tracked change by {by}"
                if change.role == "insertion":
                    letters.subtract(_letters(change.text))
                elif change.role == "deletion":
                    letters.update(_letters(change.text))
            if not changes:
                yield f"{describe(element)} has no tracked change"
            elif letters != _letters(original):
                yield f"rejecting the changes in {describe(element)} would not bring back its wording"

    return query.check(f"tracked changes from “{original}”, by {author.expected}", faults)


def _revisions(element: Element) -> list[Element]:
    return [part for part in element.descendants() if part.kind == "revision"]


def _letters(text: str) -> Counter[str]:
    """Counted, since a change may cover a letter, a word or the whole sentence."""
    return Counter(fold(text).replace(" ", ""))
