"""Carry a draft's answer key over to a final exam that was reworded, reordered and moderated since."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, never, one_of,
    satisfying, trap, worded,
)  # fmt: skip
from deskwork.props import exams
from deskwork.props.outlines import outline

EXAM, DRAFT, KEY = "examiner-copy.docx", "draft.docx", "key.docx"
PARTS, TOPICS, PLACES = 4, exams.TOPICS, exams.PLACES
REMARKS = [
    "set",
    "set",
    "shortest",
    "longest",
    "follows",
    "follows",
    "upheld",
    "upheld",
    "refused",
    "refused",
]
REMARKS += ["heavier", "lighter", "idle", "idle", "idle"]
DUTIES = {
    "moved": "finds the questions that moved to another part",
    "set": "applies the moderators' plain corrections",
    "shortest": "takes the shortest of the draft's options where told to",
    "longest": "takes the longest of the draft's options where told to",
    "follows": "follows a question whose own answer was corrected",
    "upheld": "applies the proposals that were agreed",
    "refused": "passes over the proposals that were turned down",
    "heavier": "adds the mark that was awarded",
    "lighter": "takes off the mark that was withdrawn",
    "new": "holds back the questions that the key never had",
    "lost": "holds back the questions that lost their right option",
}


class AnswerKey(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("hr")
        words, draws, numbering = stage.words, stage.draws, stage.branch("gaps-kept", "gaps-closed")
        keyed, decided = _drawn(stage)
        order = [n for n in draws.shuffled(range(len(keyed))) if keyed[n].fate != "new"]
        drafts = [[n for n in order if keyed[n].topic * PARTS // TOPICS == part] for part in range(PARTS)]
        finals: list[list[exams.Question]] = [[] for _ in range(PARTS)]
        for question in draws.shuffled([q for q in decided if q.fate not in ("withdrawn", "cut")]):
            part = (question.topic * PARTS // TOPICS + (question.fate == "moved")) % PARTS
            finals[part].append(_revised(stage, question))
        key: list[build.Block] = [build.Title(words("key.title")), words(f"key.{numbering}")]
        for title, part_order in zip(words.list("parts"), drafts, strict=True):
            listed = [
                keyed[n] for n in part_order if numbering == "gaps-kept" or keyed[n].fate != "withdrawn"
            ]
            rows = [[str(n), exams.letter_of(q), str(q.marks)] for n, q in enumerate(listed, 1)]
            key += [build.Heading(title), build.Table(words.list("key.columns"), rows, widths=[1, 1, 1])]
        stage.file(KEY, build.Report(key, lang=words.language.code))
        stage.file(DRAFT, exams.paper(stage, 0, [[decided[n] for n in part] for part in drafts]))
        stage.file(EXAM, exams.paper(stage, 1, finals))
        stage.ask()

        exam, pending = Deliverable(EXAM, made_from=EXAM), words("pending")
        answers, totals, found, placed = [], [], defaultdict(list), []
        for number, (title, asked) in enumerate(zip(words.list("parts"), finals, strict=True)):
            lines = exam.select(kind="paragraph", section=title)
            totals.append(lines.nth(2))
            marks = sum(question.marks for question in asked if exams.letter_of(question))
            found["totals"].append(totals[-1].reads(worded(words("total", marks=marks))))
            for n, question in enumerate(asked, 1):
                answers.append(lines.nth(2 * n + 2))
                kind = question.fate if question.fate in DUTIES else f"part {number}"
                found[kind].append(answers[-1].reads(_like(_answer(words, question))))
                placed.append(lines.nth(2 * n + 1).has(label=f"{n}."))
        held = len(found["new"] + found["lost"])
        for kind in ("new", "lost"):  # Holding back every question earns nothing.
            found[kind].append(exam.select(text=pending).count(at_most=2 * held))
        added = exam.select(kind="paragraph", text=words("label"))
        return Rubric(
            gate("the exam can be edited", all_of(exam.is_editable(), exam.is_still_its_input())),
            *(must(f"keys the other questions of part {n + 1}", 5, all_of(*found[f"part {n}"]))
              for n in range(PARTS)),
            *(must(name, 3, all_of(*found[kind])) for kind, name in DUTIES.items()),
            must("totals each part's marks", 3, all_of(*found["totals"])),
            must("puts one line under each question, and keeps its number", 1,
                 all_of(added.count(len(answers)), *placed)),
            must("sets the answers in their style", 1,
                 all_of(added.count(at_least=len(answers) // 2), added.has(style=exams.STYLE, list=None))),
            never("leaves the questions alone", 5, exam.changed_outside(
                added.may_be_added(), *(total.may_change("text") for total in totals))),
            trap("letters-copied", exam.select(text=pending).count(sum(q.fate == "new" for q in keyed))),
            trap("comments-unread", but_not(all_of(*found["part 0"]), all_of(*found["set"]))),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words, key = agent.words, "\n".join(line.text for line in outline(agent, KEY))
        draft, final = (exams.read_paper(agent, path, version) for version, path in enumerate((DRAFT, EXAM)))
        listed = [q for _, q in draft if q.fate != "withdrawn" or agent.read("key.gaps-kept", key)]
        known = {
            (q.topic, q.place): replace(q, right=q.options[exams.LETTERS.index(letter)], marks=int(marks))
            for q, (letter, marks) in zip(listed, re.findall(r"(?m)^([A-D])\n(\d)$", key), strict=True)
        }
        remarked = [q for q in known.values() if q.remarks and not agent.falls_for("comments-unread")]
        for q in sorted(remarked, key=lambda q: agent.read("remarks.follows", q.remarks[0]) is not None):
            kind = agent.which(q.remarks[-1], *(f"remarks.{kind}" for kind in REMARKS))[0].partition(".")[2]
            said = agent.which(q.remarks[0], "remarks.set", "remarks.proposal", "remarks.follows")[1]
            named = None
            if kind in ("set", "upheld"):
                named = exams.periods_of(words, q.topic, 1).index(said.text("period"))
            elif kind == "follows":
                named = known[q.topic, words.list("places.0").index(said.text("place"))].right
            known[q.topic, q.place] = _moderated(q, kind, named)
        lines, totals = [], [0] * PARTS
        for part, question in final:
            if old := known.get((question.topic, question.place)):
                options = old.options if agent.falls_for("letters-copied") else question.options
                question = replace(old, options=options)
            lines.append(_answer(words, question))
            totals[part] += question.marks * bool(exams.letter_of(question))
        filled = [words("total", marks=marks) for marks in totals]
        agent.run(exams.write_in, path=EXAM, lines=lines, totals=filled, style=exams.STYLE)
        return words("done")


def _drawn(stage: Stage) -> tuple[list[exams.Question], list[exams.Question]]:
    """Every topic for every place: as the key has it, and as the moderators left it."""
    draws, keyed = stage.draws, []
    for topic in range(TOPICS):
        options = draws.sample(range(5), 4)
        keyed += [
            exams.Question(topic, place, tuple(draws.shuffled(options)), right, draws.integer(2, 3))
            for place, right in zip(draws.shuffled(range(PLACES)), draws.sample(options, PLACES), strict=True)
        ]
    fates = [*REMARKS, *["withdrawn", "cut", "new"] * 4, *["moved", "lost"] * 3]
    topics = draws.shuffled(range(TOPICS))
    spots = [PLACES * topic + n for n in (0, 1) for topic in topics]
    for n, topic in zip((4, 5), topics, strict=False):  # Each follows a corrected question on its own topic.
        spots[n] = PLACES * topic + 2
    decided = list(keyed)
    for spot, fate in zip(spots, fates, strict=False):
        q, leader = keyed[spot], decided[spot - spot % PLACES]
        if fate in ("shortest", "longest"):
            q = replace(q, right=sorted(q.options)[draws.integer(1, 2)])
        others = [option for option in q.options if option not in (q.right, keyed[spot - spot % 3 + 2].right)]
        named = leader.right if fate == "follows" else draws.pick(others)
        facts = {
            "period": exams.periods_of(stage.words, q.topic, 1)[named or 0],
            "place": stage.words("places.0", leader.place),
        }
        keys = ["proposal"] * (fate in ("upheld", "refused")) + [fate] * (fate in REMARKS)
        keyed[spot] = replace(
            q, fate=fate, remarks=tuple(stage.worded(f"remarks.{k}", **facts) for k in keys)
        )
        decided[spot] = _moderated(keyed[spot], fate, named)
    return keyed, decided


def _moderated(q: exams.Question, kind: str, named: int | None) -> exams.Question:
    rights = dict.fromkeys(("set", "upheld", "follows"), named)
    rights |= {"shortest": min(q.options), "longest": max(q.options), "new": None}
    marks = q.marks + (kind == "heavier") - (kind == "lighter")
    return replace(q, right=rights.get(kind, q.right), marks=marks)


def _revised(stage: Stage, q: exams.Question) -> exams.Question:
    """Most questions lose an option to the fifth period, so a lost answer does not stand out."""
    dropped = q.right if q.fate == "lost" else stage.draws.pick([n for n in range(5) if n != q.right])
    return replace(q, options=tuple(stage.draws.shuffled([n for n in range(5) if n != dropped])), remarks=())


def _answer(words: Any, q: exams.Question) -> str:
    return str(
        words("answer", letter=exams.letter_of(q), marks=q.marks) if exams.letter_of(q) else words("pending")
    )


def _like(line: str) -> Any:
    return one_of(worded(line), satisfying(line, lambda t: re.findall(r"\w+", t) == re.findall(r"\w+", line)))
