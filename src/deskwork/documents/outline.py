"""Which headings each element stands under."""

from deskwork.documents.model import Element


def place_under_headings(root: Element) -> None:
    """A heading counts as standing under itself, so that selecting its section includes it."""
    open_headings: dict[int, str] = {}
    for block in root.children:
        if block.role == "heading" and block.text.strip() and not block.hidden:
            level = block.props["level"]
            open_headings = {n: text for n, text in open_headings.items() if n < level} | {
                level: block.text.strip()
            }
        if open_headings and block.kind != "section":
            place = block.place._replace(headings=tuple(open_headings.values()))
            for element in (block, *block.descendants()):
                element.place = place
