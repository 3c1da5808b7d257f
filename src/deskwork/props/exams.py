"""A multiple-choice paper about periods, in a draft and a final wording: printing it, and reading it back.

Its phrases are the scenario's own. A `version` is 0 for the draft and 1 for the final paper.
"""

import json
from dataclasses import dataclass
from itertools import product
from typing import Any

from deskwork.documents import build
from deskwork.tasks.solver import Solver
from deskwork.tasks.stage import Stage

TOPICS, PLACES, LETTERS, STYLE = 20, 3, "ABCD", "Answer"


@dataclass(frozen=True)
class Question:
    topic: int
    place: int
    options: tuple[int, ...]
    """Of five periods, from the shortest up."""
    right: int | None
    marks: int
    fate: str = ""
    remarks: tuple[str, ...] = ()


def periods_of(words: Any, topic: int, version: int) -> list[str]:
    return list(words(f"periods.{version}", topic % 3).split(", "))


def letter_of(q: Question) -> str:
    return "".join(letter for letter, option in zip(LETTERS, q.options, strict=True) if option == q.right)


def _stem(words: Any, topic: int, place: int, version: int) -> str:
    return str(words("stems", topic, place=words(f"places.{version}", place)).split("|")[version])


def paper(stage: Stage, version: int, parts: list[list[Question]]) -> build.Report:
    words, blocks = stage.words, list[build.Block]([build.Title(stage.words("titles", version))])
    for title, part in zip(words.list("parts"), parts, strict=True):
        items: list[Any] = []
        for q in part:
            periods = periods_of(words, q.topic, version)
            stem = _stem(words, q.topic, q.place, version) + words("withdrawn") * (q.fate == "withdrawn")
            texts = stem, "".join(f"\n{a}) {periods[n]}" for a, n in zip(LETTERS, q.options, strict=True))
            noted = [
                build.Commented(*said) for said in zip(texts, q.remarks, words.list("board"), strict=False)
            ]
            items.append([*noted, *texts[len(noted) :]])
        blocks += [build.Heading(title), words("total", marks="___"), build.Bullets(items, numbered=True)]
    style = build.Style(STYLE, build.Run("", bold=True, colour="1B7A4B"), build.Layout(indent=24))
    return build.Report(blocks, lang=words.language.code, styles=[style])


def read_paper(agent: Solver, path: str, version: int) -> list[tuple[int, Question]]:
    stems = {_stem(agent.words, *pair, version): pair for pair in product(range(TOPICS), range(PLACES))}
    found = []
    for part, (stem, *options), remarks in json.loads(agent.run(_print_questions, path=path)):
        topic, place = stems[stem.removesuffix(agent.words("withdrawn"))]
        periods = tuple(periods_of(agent.words, topic, version).index(option[3:]) for option in options)
        fate = "withdrawn" * (stem not in stems)
        found.append((part, Question(topic, place, periods, None, 0, fate, tuple(remarks))))
    return found


def _print_questions(path: str) -> None:
    import json

    import docx

    file, found, part = docx.Document(path), [], -1
    comments = {str(comment.comment_id): comment.text for comment in file.comments}
    for line in file.paragraphs:
        part += line._p.style == "Heading1"
        if "\n" in line.text:
            found.append(
                (
                    part,
                    line.text.splitlines(),
                    [comments[n] for n in line._p.xpath(".//w:commentReference/@w:id")],
                )
            )
    print(json.dumps(found))


def write_in(path: str, lines: list[str], totals: list[str], style: str) -> None:
    import docx

    file = docx.Document(path)
    for line in file.paragraphs:
        if "\n" in line.text:
            line._p.addnext(file.add_paragraph(lines.pop(0), style)._p)
        elif "___" in line.text:
            line.text = totals.pop(0)
    file.save(path)
