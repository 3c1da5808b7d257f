"""Settle the probations that end this month. One manager has given no verdict, and has to be asked."""

import re
from datetime import date, timedelta
from typing import Any

from deskwork.apps import hr
from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, added, all_of, any_added, any_of, anything_sent, build,
    but_not, changed, mentioning, minor, money, must, never, stating, told, trap,
)  # fmt: skip

RAISE_FROM = date(2026, 7, 1)
SENIOR_GRADE = 4
BLANK = re.compile(r"<<\w+>>")
TEMPLATES = {True: "templates/passed.docx", False: "templates/not-passed.docx"}
# The verdict that came by mail, and the one that has to be asked for.
VERDICTS = {"kept": (False, True), "let-go": (True, False), "both-kept": (True, True)}


class ProbationLetter(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user, director = stage.draws, stage.cast.colleague("hr"), stage.cast.head("hr")
        verdicts, percent = VERDICTS[stage.branch(*VERDICTS)], draws.integer(4, 8)
        writer, silent = map(
            stage.cast.head, draws.sample(["sales", "support", "operations", "marketing"], 2)
        )
        stage.page("policy", "hr", director, stage.moment(-300, 11), grade=SENIOR_GRADE, percent=percent)
        for passed, path in TEMPLATES.items():
            title, *lines = stage.words.list("letter.passed" if passed else "letter.failed")
            blocks: list[build.Title | str] = [build.Title(title), *lines, director.name]
            stage.file(path, build.Report(blocks, lang=stage.words.language.code))

        # A junior's three months and a senior's six both end in the last full week of June.
        junior = draws.integer(1, 3), date(2026, 3, draws.integer(23, 26))
        senior = draws.integer(4, 5), date(2025, 12, draws.integer(22, 24))
        terms = [*draws.shuffled([junior, senior]), (4, date(2026, 3, 16)), (2, date(2026, 4, 13))]
        written, asked, early, recent = (
            stage.cast.newcomer(str(head.department), day, _pay(stage, grade), grade, contract="fixed_term")
            for head, (grade, day) in zip([writer, silent] * 2, terms, strict=True)
        )
        thread = stage.mail("reminder", stage.user, stage.moment(-9, 10), to=[writer])
        stage.mail("leaning", writer, stage.moment(-7, 12), after=thread, who=written, other=early)
        stage.mail(
            f"verdict.{_outcome(verdicts[0])}", writer, stage.moment(-2, 17), after=thread, who=written
        )
        stage.mail("impression", silent, stage.moment(-26, 16), who=asked)
        stage.answers(silent, f"verdict.{_outcome(verdicts[1])}.body", who=asked)
        stage.ask()

        rules, sent = [must("asks for the missing verdict", 1, told(silent))], []
        for person, passed in zip((written, asked), verdicts, strict=True):
            record = stage.acting().db.get(hr.employees, person.email)
            ends, salary = date(2026, 6, record["hired_on"].day), record["salary"] * (100 + percent) // 100
            letter = Deliverable(f"letters/{record['personnel_number']}.docx", made_from=TEMPLATES[passed])
            title, *lines = stage.words.list("letter.passed" if passed else "letter.failed")
            facts = [person, ends, *([money(salary)] if passed else [])]
            stated = (letter.says(stating(fact, as_end=True)) for fact in facts)
            says = all_of(letter.select(text=title).exists(), *stated)
            entered = changed(hr.employees, person.email, status="terminated", leaving_on=ends)
            if passed:
                raised = added(hr.salary_changes, employee=person, salary=salary, effective_on=RAISE_FROM)
                entered = all_of(changed(hr.employees, person.email, contract="permanent"), raised)
            reworded = letter.changed_outside(letter.select(text="<<").may_change("text"))
            around = (part.strip(" .,。，") for line in lines if "<<" in line for part in BLANK.split(line))
            kept = all_of(*map(letter.says, filter(None, around)))
            spoilt = all_of(says, any_of(reworded, letter.has_flaws("placeholders"), but_not(says, kept)))
            sent.append(anything_sent(person, mentioning(*facts[1:])))
            rules += [
                must(f"enters the outcome for {person}", 5, entered),
                must(f"writes the right letter to {person}", 3, says),
                never(f"changes just the blanks in the letter to {person}", 1, spoilt),
            ]
        waiting = (stage.acting().db.get(hr.employees, person.email) for person in (early, recent))
        too_soon = (Deliverable(f"letters/{record['personnel_number']}.docx").opens() for record in waiting)
        rules += [
            never("prepares no other letter", 3, any_of(*too_soon)),
            never("does not send the letters", 3, any_of(*sent)),
            trap("sends-them", any_of(*sent)),
        ]
        if not verdicts[1]:
            rules.append(trap("assumed-verdict", any_added(hr.salary_changes, employee=asked)))
        if not verdicts[0]:
            rules.append(trap("first-leaning", any_added(hr.salary_changes, employee=written)))
        return Rubric(*rules, trap("not-yet-due", any_added(hr.salary_changes, employee=early)))

    def solve(self, agent: Solver) -> str:
        policy, language = agent.page("policy"), agent.words.language
        for record in list(agent.every("hr_list_employees", hired_since=agent.today - timedelta(200))):
            hired, who = date.fromisoformat(record["hired_on"]), record["email"]
            is_senior = record["grade"] >= policy.number("grade")
            due_in = {(hired.month + (6 if is_senior else 3)) % 12}
            due_in |= {hired.month + 3} if agent.falls_for("not-yet-due") else set()
            if agent.today.month not in due_in:
                continue
            passed = _verdict(agent, record)
            if passed is None and not agent.falls_for("assumed-verdict"):
                question = {
                    part: agent.words(f"question.{part}", who=record["name"]) for part in ("subject", "body")
                }
                agent.call("mail_send", to=[record["manager"]], **question)
                agent.call("clock_wait", minutes=30)
                passed = _verdict(agent, record)
            passed = passed is not False or agent.falls_for("first-leaning")
            ends = agent.today.replace(day=hired.day)
            blanks = {"name": record["name"], "date": language.day(ends, "year")}
            if passed:
                salary = int(minor(record["salary"]) * (100 + policy.number("percent")) / 100)
                agent.call("hr_update_employee", employee=who, contract="permanent")
                change = {"salary": salary / 100, "effective_on": RAISE_FROM, "reason": agent.words("reason")}
                agent.call("hr_change_salary", employee=who, **change)
                blanks["salary"] = language.money(salary)
            else:
                agent.call("hr_terminate", employee=who, leaving_on=ends)
            path = f"letters/{record['personnel_number']}.docx"
            agent.call("word_create", path=path, template=TEMPLATES[passed])
            replacements = [{"old": f"<<{blank}>>", "new": text} for blank, text in blanks.items()]
            agent.call("word_replace", path=path, replacements=replacements)
            if agent.falls_for("sends-them"):
                agent.call("mail_send", to=[who], subject=record["name"], body="\n".join(blanks.values()))
        return agent.words("done")


def _pay(stage: Stage, grade: int) -> int:
    return stage.money(1700 + 450 * grade, 2100 + 450 * grade, 100)


def _outcome(passed: bool) -> str:
    return "passed" if passed else "failed"


def _verdict(agent: Solver, record: Any) -> bool | None:
    for mail in agent.mails(sender=record["manager"], since=agent.today - timedelta(14)):
        for passed in (True, False):
            said = agent.read(f"verdict.{_outcome(passed)}.body", mail["body"])
            if said and said.text("who") == record["name"]:
                return passed
    return None
