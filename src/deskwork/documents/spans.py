"""A paragraph's text and look, independent of how a program happened to split it into runs."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from deskwork.documents.model import Element, Props, Source, Span, present

#: The characters that are drawn in the East Asian font.
EAST_ASIAN = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]")


def set_spans(paragraph: Element, runs: Iterable[Span], empty_look: Props) -> None:
    """Joins runs that look alike, and gives the paragraph the look that most of its characters have."""
    alike = groupby((run for run in runs if run.text), lambda run: run.props)
    spans = paragraph.spans = tuple(Span("".join(run.text for run in group), look) for look, group in alike)
    paragraph.text = "".join(span.text for span in spans)
    look = spans[0].props if spans else empty_look
    if len(spans) > 1:
        weights: Counter[frozenset[tuple[str, object]]] = Counter()
        for span in spans:
            weights[frozenset(span.props.items())] += len("".join(span.text.split()))
        look = dict(sorted(weights.most_common(1)[0][0], key=lambda item: item[0]))
    paragraph.props = paragraph.props | dict(look)


class Marks:
    """The links, revisions and hidden stretches of one paragraph. Like ones that touch become one."""

    def __init__(self, paragraph: Element) -> None:
        self._paragraph = paragraph
        self._touching: list[Element] = []

    def mark(
        self, kind: str, source: Source, props: Props, role: str | None = None, *, hidden: bool = False
    ) -> Element:
        for element in self._touching:
            if (element.kind, element.role, element.props) == (kind, role, present(props)):
                return element
        return self._paragraph.add(kind, source, "", props, role=role, hidden=hidden)

    def write(self, text: str, marks: list[Element]) -> None:
        """Takes the paragraph's next run of text, with the marks that lie over it."""
        for element in marks:
            element.text += text
        self._touching = marks
