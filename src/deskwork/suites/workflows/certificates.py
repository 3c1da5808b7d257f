"""Issue a finished course's certificates under running numbers, and gather each holder's transcript."""

from deskwork.apps import lms
from deskwork.authoring import (
    PagesOf, PdfFile, Person, Rubric, Scenario, Solver, Stage, all_of, any_of, build, must, never, trap,
)  # fmt: skip
from deskwork.props.templates import Template

REGISTER, TRANSCRIPTS, INSERTS = "register.pdf", "transcripts.pdf", "inserts.pdf"
WEEKS, START = 6, -44


def _certificate(number: int) -> Template:
    return Template("certificate", "certificate-template.docx", f"certificates/{number}.docx")


class Certificates(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("hr")
        students = stage.cast.colleagues(10, where=lambda person: person.department != "hr")
        early, truant, excused, plain, close, weak, *graduates = students
        cancelled = stage.branch("early-one-stands", "early-one-cancelled") == "early-one-cancelled"
        mark, allowed = draws.pick([65, 70]), draws.integer(1, 2)
        totals = dict(zip(students, draws.sample(range(mark + 3, 97), 4), strict=False))
        totals |= {close: mark - 1, weak: mark - draws.integer(9, 20)}
        absences = {truant: allowed + 1, excused: allowed, plain: draws.integer(0, allowed)}

        opening, title = stage.acting(at=stage.moment(START - 9, 10)), words("course")
        course = lms.create_course(opening, title, stage.day(START), stage.day(-5), 12, pass_mark=mark).id
        exam = lms.create_assignment(opening, course, words("exam"), stage.moment(-9, 18), 100, 100).id
        for student in draws.shuffled(list(totals)):
            lms.enrol(opening, course, student.email)
            paper = lms.submit(stage.acting(student, stage.moment(-9, 12)), exam, words("answers"))
            marking = stage.acting(at=stage.moment(-8, 15))
            lms.grade(marking, paper.id, totals[student])
            away = absences.get(student, 0)
            for place, week in enumerate(draws.shuffled(range(WEEKS - 1))):
                day, who = stage.day(START + 7 * week), [student.email]
                if place < away + 2 * (student == excused):
                    lms.record_attendance(marking, course, day, who, "absent" if place < away else "excused")
                else:
                    lms.record_attendance(marking, course, day, who, "present")
            lms.record_attendance(marking, course, stage.day(-9), [student.email], "present")

        last = draws.integer(310, 880)
        # The register's highest number was cancelled, and one holder's certificate is for another course.
        entries = [(graduates[0], 1, 0), (plain, 1, 0), (graduates[1], 2, 0), (early, 0, 1 + cancelled)]
        entries += [(graduates[2], 2, 0), (graduates[3], 2, 2)]
        courses = [title, *words.list("other_courses")]
        lines = [
            [str(number), person.name, courses[subject], words("remarks", remark)]
            for number, (person, subject, remark) in enumerate(entries, last - len(entries) + 1)
        ]
        rules = [words("rules", index, allowed=allowed) for index in words.wordings("rules")]
        register: list[build.Title | build.Bullets | build.Table] = [
            build.Title(words("register")),
            build.Bullets(rules),
            build.Table(words.list("header"), lines),
        ]
        stage.file(REGISTER, build.Pdf(register, lang=words.language.code))
        printed = draws.shuffled(list(totals))
        _print_transcripts(stage, {person: totals[person] for person in printed})
        _certificate(last).plant(stage)
        stage.ask(course=title)

        holders = sorted([excused, plain, *[early] * cancelled], key=lambda person: -totals[person])
        forms = [_certificate(last + place) for place in range(1, len(holders) + 1)]
        filled = [
            must(f"makes out the certificate of {who}", 3, all_of(*form.shows(stage, n, who, totals[who])))
            for n, (who, form) in enumerate(zip(holders, forms, strict=True), last + 1)
        ]
        pages = PdfFile(INSERTS)
        copied = (PagesOf(TRANSCRIPTS, n, n) for n in (printed.index(who) + 1 for who in holders))
        spare = [_certificate(number).copy.opens() for number in (last, last + len(holders) + 1)]
        return Rubric(
            *filled,
            must("gathers their transcripts in that order", 3, pages.consists_of(*copied)),
            never("issues no other certificate", 3, any_of(*spare)),
            never("keeps the template's wording", 1, any_of(*(form.is_reworded() for form in forms))),
            trap("reused-number", spare[0]),
            trap("attendance", pages.says(truant.name)),
            *[trap("issued-twice", pages.says(early.name))] * (not cancelled),
        )

    def solve(self, agent: Solver, course: str) -> str:
        words, register = agent.words, agent.call("pdf_read", path=REGISTER)
        allowed = next(n for n in range(WEEKS) if words("rules", 1, allowed=n) in register)
        entries = [line for line in register.splitlines() if line[:3].isdigit() and line[3:]]
        standing = [line for line in entries if words("remarks", 2) not in line]
        last = int((standing if agent.falls_for("reused-number") else entries)[-1][:3])
        issued = "" if agent.falls_for("issued-twice") else "".join(x for x in standing if course in x)
        key = next(agent.every("lms_list_courses", query=course))["id"]
        mark = agent.call("lms_get_course", course_id=key)["pass_mark"]
        holders = [
            row
            for row in agent.every("lms_get_gradebook", course_id=key)
            if row["total"] >= mark and row["student_name"] not in issued
            if row["classes_missed"] <= allowed or agent.falls_for("attendance")
        ]
        printed, pages = agent.call("pdf_read", path=TRANSCRIPTS), []
        for number, row in enumerate(sorted(holders, key=lambda row: -row["total"]), last + 1):
            _certificate(number).fill(agent, number, row["student_name"], int(row["total"]))
            pages.append(printed[: printed.index(row["student_name"])].count(words("academy")))
        sources = [{"path": TRANSCRIPTS, "pages": str(page)} for page in pages]
        agent.call("pdf_assemble", path=INSERTS, sources=sources)
        return words("done")


def _print_transcripts(stage: Stage, totals: dict[Person, int]) -> None:
    words, blocks = stage.words, list[build.Heading | build.Table | build.PageBreak | str]()
    for person, total in totals.items():
        table = build.Table(words.list("results"), [[words("course"), words("exam"), str(total)]])
        blocks += [build.PageBreak(), words("academy"), build.Heading(words("transcript", who=person)), table]
    stage.file(TRANSCRIPTS, build.Pdf(blocks[1:], lang=words.language.code))
