"""Judging a shopping list that the agent adds to a note."""

from collections import Counter
from collections.abc import Collection, Mapping

from deskwork.apps import notes
from deskwork.apps.notes.markup import items_of
from deskwork.apps.notes.views import Note
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.facts import rounded
from deskwork.grading.matches import one_of
from deskwork.grading.prose import stating
from deskwork.grading.records import changed
from deskwork.grading.work import Work
from deskwork.language.folding import fold


def shopping_for(note: Note, amounts: Mapping[str, int], names: Collection[str]) -> Check:
    """The note keeps its items, and gains one for each of these with its amount, also in kilograms or litres.

    `names` are all that an item could be about, so that "rice flour" is not taken for "rice".
    """
    edited, before = changed(notes.notes, note.id, also=["body"]), [item.text for item in items_of(note.body)]
    wanted = {name: one_of(stating(n), stating(rounded(n / 1000, 3))) for name, n in amounts.items()}
    folded = {fold(name): name for name in names}

    def about(item: str) -> str:
        text = fold(item)
        named = [(text.find(key), -len(key), name) for key, name in folded.items() if key in text]
        return min(named)[2] if named else item

    def test(work: Work) -> Finding:
        change = work.last_change(notes.notes, note.id)
        items = [item.text for item in items_of(change.row["body"] if change else "") if not item.is_ticked]
        new = {item: about(item) for item in items if item not in before}
        times = Counter(new.get(item, item) for item in items)
        faults = [f"{times[name]} items for {name}" for name in [*wanted, *before] if times[name] != 1]
        for item, name in new.items():
            if name not in wanted or not wanted[name].holds(item, work.setting):
                faults.append(quoted(item))
        return Finding(not faults, "; ".join(faults[:6]) or "just those", edited(work).claims)

    return Check("one new item each for " + ", ".join(f"{name} {n}" for name, n in amounts.items()), test)
