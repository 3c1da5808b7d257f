"""Whether a picture, a sound or a video is the one in an input file."""

from collections.abc import Iterator

from deskwork.config.errors import AuthoringError
from deskwork.documents import describe, fingerprint
from deskwork.grading.check import Check
from deskwork.grading.office.query import Query
from deskwork.grading.work import Work


def embeds(query: Query, source: str) -> Check:
    def faults(work: Work) -> Iterator[str]:
        if source not in work.setting.inputs:
            raise AuthoringError(f"The task has no input {source}.")
        wanted = fingerprint(work.setting.inputs[source])
        for element in query.found(work)[1]:
            held = element.props.get("media_fingerprint" if element.kind == "media" else "fingerprint")
            if held != wanted:
                yield f"{describe(element)} holds {'another' if held else 'no'} file"

    return query.check(f"an embedded copy of {source}", faults)
