"""Which elements of a file a check is about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from deskwork.config.errors import AuthoringError
from deskwork.documents import Document, Element, Unreadable
from deskwork.grading.check import Check, Finding
from deskwork.grading.matches import Match
from deskwork.grading.office.sight import Depth, Sight, sight_of
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work
from deskwork.language.folding import fold

SHOWN_FAULTS = 3


@dataclass(frozen=True)
class Search:
    document: Document
    setting: Setting
    depth: Depth = Depth.LEGIBLE
    blanks: bool = False
    asides: bool = False

    @property
    def sight(self) -> Sight:
        return sight_of(self.document, self.depth)


Pick = Callable[[Search], list[Element]]


def whole_file(search: Search) -> list[Element]:
    return [search.sight.root]


@dataclass(frozen=True, eq=False)
class Query:
    path: str
    made_from: str | None = None
    words: str = "the whole file"
    pick: Pick = whole_file
    depth: Depth = Depth.LEGIBLE
    each_of: tuple[str | Match, ...] = ()
    """Texts that were asked for by name. Finding only some of them is finding too little."""

    def __str__(self) -> str:
        return self.words

    def search(self, work: Work, depth: Depth = Depth.LEGIBLE) -> Search:
        return Search(work.document(self.path), work.setting, max(depth, self.depth))

    def found(self, work: Work, depth: Depth = Depth.LEGIBLE) -> tuple[Sight, list[Element]]:
        """Raises `Unreadable`, which fails the check, when a reader would find none."""
        search = self.search(work)
        elements = self.pick(search)
        if not elements:
            unseen = self.pick(self.search(work, Depth.EVERYTHING))
            raise Unreadable(f"{'only hidden content' if unseen else 'nothing'} matches {self}")
        if len(self.each_of) > 1:
            texts = {search.sight.folded(element) for element in elements}
            for text in self.each_of:
                if not (
                    fold(text) in texts
                    if isinstance(text, str)
                    else any(text.holds(search.sight.text(element), work.setting) for element in elements)
                ):
                    raise Unreadable(f"nothing reads “{wording_of(text)}”")
        if depth > search.depth:
            search = self.search(work, depth)
            elements = self.pick(search)
        return search.sight, elements

    def check(self, claim: str, faults: Callable[[Work], Iterable[str]]) -> Check:
        """Holds when there is no fault."""

        def test(work: Work) -> Finding:
            found = first_few(faults(work))
            return Finding(not found, found or "just that")

        return Check(f"in {self.path}, {self}: {claim}", test, (self.path,))

    def original(self, purpose: str) -> str:
        if self.made_from is None:
            raise AuthoringError(f"`{purpose}` compares with an input. Give {self.path} a `made_from`.")
        return self.made_from

    def require_same_file(self, other: "Query") -> None:
        if other.path != self.path:
            raise AuthoringError(f"Expected a selection from {self.path}, not {other}.")


def wording_of(text: str | Match) -> str:
    return text if isinstance(text, str) else text.expected


def first_few(faults: Iterable[str]) -> str:
    some = list(islice(faults, SHOWN_FAULTS + 1))
    return "; ".join(dict.fromkeys(some[:SHOWN_FAULTS])) + "; and more" * (len(some) > SHOWN_FAULTS)
