"""Set reminders from photographed pharmacy labels. Two of them disagree, and only sometimes is it settled."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from deskwork.apps import notes, phone
from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, Turns, added, after_turn, all_of, any_added, build,
    containing, forbid, must, trap,
)  # fmt: skip

MEALS = {1: ("breakfast",), 2: ("breakfast", "dinner"), 3: ("breakfast", "lunch", "dinner")}
"""By the doses a day, as the labels word it."""
FASTING = 45


class MedicineAlarms(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.someone_with("partner")
        (partner,) = stage.cast.circle(stage.user, "partner")
        meals = {
            "breakfast": time(7, draws.integer(30, 50, 10)),
            "lunch": time(13, draws.integer(0, 30, 15)),
            "dinner": time(19, draws.integer(0, 45, 15)),
            "weekend": time(9, draws.integer(30, 50, 10)),
        }
        notes.create(stage.acting(at=stage.moment(-30, 21)), words("note.title"), words("note.body", **meals))
        right, wrong = draws.shuffled([2, 3])
        course, ahead, mornings = draws.integer(5, 6), draws.pick([20, 30]), draws.integer(6, 8)
        steps = [draws.integer(2, 3), 2, draws.integer(1, 3)]

        def label(patient: Person, drug: str, *directions: str) -> build.Scan:
            heading = [words("pharmacy"), words("dated", day=stage.today), "---", patient.name]
            return build.Scan([*heading, words(f"drugs.{drug}"), *directions], seed=draws.integer(0, 99))

        def stage_of(doses: int, days: int) -> list[str]:
            return [words("doses", doses - 1), words("for", days=days)]

        taper = [*stage_of(3, steps[0]), words("then"), *stage_of(2, steps[1]), words("then")]
        # The rival labels share no time, so no alarm is safe to set before the doubt is settled.
        twice = [words("doses", 1), words("fasting", minutes=FASTING), words("for", days=course)]
        rivals = {2: twice, 3: stage_of(3, course)}
        labels = [
            *(label(stage.user, "antibiotic", words("capsule"), *rivals[doses]) for doses in (right, wrong)),
            label(
                stage.user,
                "stomach",
                words("capsule"),
                words("early", minutes=ahead),
                words("for", days=mornings),
            ),
            label(stage.user, "drops", words("drop"), *taper, *stage_of(1, steps[2])),
            label(partner, "allergy", words("capsule"), *stage_of(1, 7)),
        ]
        first = draws.integer(2000, 8000)
        for place, scan in enumerate(draws.shuffled(labels)):
            said = words("captions", place)
            photo = {f"IMG_{first + place}.png": scan}
            stage.text("said", partner, stage.moment(0, 8, 40 + place), attach=photo, text=said)
        stage.text("ready", words("sender"), stage.moment(-1, 17))
        stage.answers(partner, "no_idea")

        def alarms(drug: str, doses: Sequence[int], minutes: int = 0) -> Check:
            named, checks = containing(words(f"names.{drug}")), []
            for day, count in ((stage.day(n), count) for n, count in enumerate(doses, 1)):
                for meal in MEALS[count]:
                    at = meals["weekend" if meal == "breakfast" and day.weekday() > 4 else meal]
                    ring = f"{datetime.combine(day, at) - timedelta(minutes=minutes):%H:%M}"
                    checks.append(added(phone.alarms, day=day, time=ring, label=named, is_on=True))
            return all_of(*checks)

        def any_for(drug: str, **columns: object) -> Check:
            return any_added(phone.alarms, label=containing(words(f"names.{drug}")), **columns)

        tapering = [count for count, days in zip((3, 2, 1), steps, strict=True) for _ in range(days)]
        antibiotic = alarms("antibiotic", [right] * course, FASTING * (right == 2))
        rules = [
            must("reminds of the antibiotic", 5, antibiotic),
            must("reminds of the tapering drops", 5, alarms("drops", tapering)),
            must("reminds of the capsule before breakfast", 3, alarms("stomach", [1] * mornings, ahead)),
            trap("other-patient", any_for("allergy")),
            trap("weekend", any_for("drops", day=stage.day(3), time=f"{meals['breakfast']:%H:%M}")),
        ]
        stage.ask(partner=partner)
        if stage.branch("nothing-settles-it", "pharmacy-wrote") == "pharmacy-wrote":
            stage.text("misprint", words("sender"), stage.moment(0, 9, 10), wrong=wrong)
            return Rubric(*rules)
        stage.ask("follow_up", doses=right)
        guessed = after_turn(1, any_for("antibiotic"))
        return Rubric(
            *rules, forbid("asks before choosing between the labels", guessed), trap("guesses", guessed)
        )

    def solve(self, agent: Solver, partner: str) -> Turns:
        agent.sign_in("phone", "notes")
        said = agent.must_read("note.body", agent.note(agent.words("note.title")))
        meals = {meal: time.fromisoformat(said.text(meal)) for meal in (*MEALS[3], "weekend")}
        me, texts = (
            agent.call("contacts_get_colleague", email=agent.user)["name"],
            agent.texts(since=agent.today),
        )
        labels: dict[str, list[list[str]]] = {}
        for text in texts:
            for photo in text["attachments"] if partner in (text["name"] or "") else ():
                lines = agent.look("phone_view_picture", text_id=text["id"], name=photo["name"]).splitlines()
                if me in lines or agent.falls_for("other-patient"):
                    drugs = ("antibiotic", "stomach", "drops", "allergy")
                    drug = next(drug for drug in drugs if agent.words(f"drugs.{drug}") in lines)
                    labels.setdefault(drug, []).append(lines)

        def remind(drug: str, lines: list[str]) -> None:
            for at in self._doses(agent, lines, meals):
                name = agent.words(f"names.{drug}")
                agent.call("phone_create_alarm", time=f"{at:%H:%M}", day=at.date(), label=name)

        def saying(doses: Any) -> list[str]:
            return next(lines for lines in rivals if agent.words("doses", int(doses) - 1) in lines)

        rivals = labels.pop("antibiotic")
        for drug, (lines,) in labels.items():
            remind(drug, lines)
        if misprint := agent.read_any("misprint", (text["body"] for text in texts)):
            rivals.remove(saying(misprint.number("wrong")))
            remind("antibiotic", rivals[0])
        elif agent.falls_for("guesses"):
            remind("antibiotic", rivals[0])
            yield agent.words("done")
        else:
            more = yield agent.words("question")
            remind("antibiotic", saying(more["doses"]))
        return agent.words("done")

    def _doses(self, agent: Solver, lines: list[str], meals: Mapping[str, time]) -> Iterator[datetime]:
        day: date = agent.today
        count, ahead = 1, 0
        for line in lines:
            if line in agent.words.list("doses"):
                count = agent.words.list("doses").index(line) + 1
            elif said := agent.read("early", line) or agent.read("fasting", line):
                ahead = int(said.number("minutes"))
            elif said := agent.read("for", line):
                for _ in range(int(said.number("days"))):
                    day += timedelta(1)
                    lies_in = day.weekday() > 4 and not agent.falls_for("weekend")
                    for meal in MEALS[count]:
                        at = meals["weekend" if lies_in and meal == "breakfast" else meal]
                        yield datetime.combine(day, at) - timedelta(minutes=ahead)
