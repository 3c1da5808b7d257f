"""Find the first evening that seven people can make, from excuses that lean on each other and then change."""

from datetime import date, timedelta
from typing import Any

from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, calendar, meets, must, phone, trap,
)  # fmt: skip

MONDAY = date(2026, 6, 15)
DAYS = [MONDAY + timedelta(n) for n in range(91)]
HOUR, MINUTES = 19, 180
WEEK = timedelta(7)
SAYINGS = (
    "class", "class_too", "class_ends", "class_goes_on", "lates", "lates_slip", "minds_children", "trip",
    "drives", "trip_slips", "busy", "also_there", "likewise", "called_off", "moved", "drops_out", "checked",
)  # fmt: skip
Line = tuple[str, Person, dict[str, Any]]


class ReunionDate(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, me = stage.draws, stage.cast.colleague(where=lambda p: p.office == "main")
        stage.user, things = me, draws.shuffled(stage.words.list("things"))
        *talkers, silent = friends = stage.cast.circle(me, "friend")
        pupil, classmate, nurse, sitter, traveller = talkers

        last_class = DAYS[7 * draws.integer(1, 2) + draws.integer(0, 3)]
        phase, leaves = draws.integer(0, 1), DAYS[draws.integer(3, 12)]
        late_weeks = [DAYS[7 * week] for week in (phase, *range(phase + 3, 13, 2))]
        ruled_out = {last_class + WEEK * n for n in range(-2, 3)}
        ruled_out |= {monday + timedelta(n) for monday in late_weeks for n in range(6)}
        ruled_out |= {leaves + WEEK + timedelta(n) for n in range(-1, 4)}
        left = [day for day in DAYS if day not in ruled_out]
        count = draws.integer(13, 15)
        chosen, fallback, days = left[count], left[count + 1], draws.shuffled(left[:count])

        # What is said together stays together. All of `news` comes after all of `talk`.
        weekday = stage.words("weekdays", last_class.weekday())
        talk: list[list[Line]] = [
            [("class", pupil, {"weekday": weekday}), ("class_too", classmate, {})],
            [("lates", nurse, {"day": late_weeks[0]}), ("minds_children", sitter, {})],
            [("trip", traveller, {"first": leaves, "last": leaves + timedelta(3)}), ("drives", pupil, {})],
            [("stalls", silent, {})],
        ]
        news: list[list[Line]] = [
            [("class_ends", pupil, {"day": last_class}), ("class_goes_on", classmate, {})],
            [("lates_slip", nurse, {"day": late_weeks[0] + 2 * WEEK})],
            [("trip_slips", traveller, {})],
        ]

        def engagement(day: date, *sequels: str, **facts: object) -> None:
            first, second = draws.sample(talkers, 2)
            facts["thing"] = things.pop()
            talk.append([("busy", first, facts | {"day": day})])
            for key in sequels:
                if key in ("also_there", "likewise"):
                    talk[-1].append((key, second, facts))
                else:
                    news.append([(key, first, facts)])

        if stage.branch("called-off", "moved") == "moved":
            engagement(chosen, "also_there", "moved", new=days.pop())
        else:
            engagement(chosen, "also_there", "called_off")
        engagement(still_going := days.pop(), "also_there", "drops_out")
        engagement(left[count + 3], "moved", new=days.pop())
        one, other = sorted([days.pop(), days.pop()])
        engagement(one, "likewise", days=(other - one).days)
        asked, aside = sorted([days.pop(), days.pop()]), days.pop()
        stage.answers(silent, "checked", one=asked[0], other=asked[1])
        stage.text("aside", draws.pick(talkers), stage.moment(-2, 23), day=aside)
        voicemail = stage.words("voicemail", day=days.pop())
        phone.plant_voicemail(stage.acting(at=stage.moment(-1, 8)), draws.pick(talkers), voicemail)
        for index, (day, hour) in enumerate(((days.pop(), 18), (days.pop(), 20), (chosen, 16))):
            start = stage.moment(day, hour)
            calendar.add_event(stage.acting(), stage.words("mine", index), start, start + timedelta(hours=2))
        for day in days:
            engagement(day)
        for index in range(len(stage.words.list("banter"))):
            line: Line = ("said", draws.pick(friends), {"text": stage.words("banter", index)})
            draws.pick([talk, news]).append([line])

        chat, at = stage.group("chat", friends, stage.moment(-8, 12)), stage.moment(-8, 12)
        stage.text("opening", me, at, to=chat, since=MONDAY)
        for lines in (*draws.shuffled(talk), *draws.shuffled(news)):
            at += timedelta(minutes=draws.integer(30, 240))
            at += timedelta(hours=8 * (at.hour < 8))
            for key, person, facts in lines:
                at += timedelta(minutes=draws.integer(1, 5))
                stage.text(key, person, at, to=chat, **facts)

        def on(day: date) -> Check:
            return meets(friends, [stage.moment(day, HOUR)], MINUTES)

        stage.ask(chat=stage.words("chat"), since=MONDAY)
        return Rubric(
            must("invites everyone for the first evening that suits all", 5, on(chosen)),
            trap("does-not-ask", on(asked[0])),
            trap("other-still-goes", on(still_going)),
            trap("only-the-chat", on(aside)),
            trap("freed-evening", on(fallback)),
        )

    def solve(self, agent: Solver, chat: str, since: date) -> str:
        agent.sign_in("phone")
        group = next(c["group_id"] for c in agent.every("phone_list_conversations") if c["name"] == chat)
        names = {member["name"] for member in agent.call("phone_get_group", group_id=group)["members"]}
        cards = [
            card for card in agent.contacts(label=agent.words("friends")).values() if card["name"] in names
        ]
        texts = list(agent.every("phone_read_conversation", group_id=group))[::-1]
        silent = next(text["number"] for text in texts if agent.read("stalls", text["body"]))
        if not agent.falls_for("does-not-ask"):
            agent.call("phone_send_text", number=silent, body=agent.words("nudge"))
            agent.call("clock_wait", minutes=30)
        out = set()
        for card in cards:
            for text in agent.every("phone_read_conversation", number=card["phones"][0]):
                texts.append(text)
                if (said := agent.read("aside", text["body"])) and not agent.falls_for("only-the-chat"):
                    out.add(said.day("day"))
        messages = (message["transcript"] for message in agent.every("phone_list_voicemail"))
        out.add(agent.must_read("voicemail", *messages).day("day"))
        out |= self._ruled_out(agent, [text["body"] for text in texts], since)

        for day in (since + timedelta(n) for n in range(100) if since + timedelta(n) not in out):
            start, end = f"{day}T19:00", f"{day}T22:00"
            mine = agent.every("calendar_search", since=day, until=day)
            if not any(event["start"][:16] < end and start < event["end"][:16] for event in mine):
                break
        agent.call(
            "calendar_create", title=chat, start=start, end=end, guests=[c["emails"][0] for c in cards]
        )
        return agent.words("done")

    def _ruled_out(self, agent: Solver, texts: list[str], since: date) -> set[date]:
        heard: dict[str, Any] = {}
        plans: dict[str, date] = {}
        out: set[date] = set()
        thing = ""
        for key, said in (agent.which(text, *SAYINGS) for text in texts):
            heard[key] = said
            if key == "busy":
                plans[thing := said.text("thing")] = said.day("day")
            elif key == "likewise":
                out.add(plans[thing] + timedelta(int(said.number("days"))))
            elif key == "checked":
                out |= {said.day("one"), said.day("other")}
            elif key in ("called_off", "moved") or (
                key == "drops_out" and agent.falls_for("other-still-goes")
            ):
                if not agent.falls_for("freed-evening"):
                    del plans[said.text("thing")]
                out |= {said.day("new")} if key == "moved" else set()

        lesson = heard["class_ends"].day("day") + 2 * WEEK
        while lesson >= since:
            out.add(lesson)
            lesson -= WEEK
        monday, slipped = heard["lates"].day("day"), heard["lates_slip"].day("day")
        for _ in range(8):
            monday += WEEK * (monday == slipped)
            out |= {monday + timedelta(n) for n in range(5 + ("minds_children" in heard))}
            monday += 2 * WEEK
        first, last = (heard["trip"].day(end) + WEEK * ("trip_slips" in heard) for end in ("first", "last"))
        out |= {first + timedelta(n) for n in range(-("drives" in heard), (last - first).days + 1)}
        return out | set(plans.values())
