"""Word's fields that count captions and list headings."""

import re
from collections.abc import Iterator, Sequence

from deskwork.documents import describe
from deskwork.grading.check import Check, quoted
from deskwork.grading.office.query import Query
from deskwork.grading.work import Work
from deskwork.language.folding import fold


def is_auto_numbered(query: Query) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        counters = {
            part.parent: fold(part.props.get("target", ""))
            for part in sight.inside(sight.root)
            if part.kind == "field" and part.role == "seq"
        }
        yield from (f"{describe(line)} has no automatic number" for line in elements if line not in counters)
        own = {counters[line] for line in elements if line in counters}
        if len(own) > 1:
            yield f"they use several counters: {', '.join(sorted(own))}"
        for line, name in counters.items():
            if line and name in own and line not in elements:
                yield f"{describe(line)} is counted with them"

    return query.check("numbered by a counter of their own", faults)


def has_entries(query: Query, entries: Sequence[str]) -> Check:
    def faults(work: Work) -> Iterator[str]:
        rest = "".join(_squeezed(field.text) for field in query.found(work)[1])
        for entry in entries:
            # The last entry's page number runs into this one, which may start with a digit too.
            found = re.match(rf"\d*?{re.escape(_squeezed(entry))}", rest)
            if found is None:
                yield f"in place of “{entry}” comes {quoted(rest[:60])}"
                return
            rest = rest[found.end() :]
        if rest := rest.lstrip("0123456789"):
            yield f"it goes on with {quoted(rest[:60])}"

    return query.check(f"a list of just “{'”, “'.join(entries)}”, with any page numbers", faults)


def _squeezed(text: str) -> str:
    return fold(text).replace(" ", "")
