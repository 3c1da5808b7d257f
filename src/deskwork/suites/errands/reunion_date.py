"""Hold every evening that seven people can make, from excuses that lean on each other and then change."""

from datetime import date, timedelta
from typing import Any

from deskwork.apps import calendar, phone
from deskwork.authoring import (
    Check, Finding, Person, Rubric, Scenario, Solver, Stage, Turns, after_turn, any_added, must, never, trap,
)  # fmt: skip
from deskwork.props.meetings import meets

DAYS = [date(2026, 6, 15) + timedelta(n) for n in range(84)]
HOUR, MINUTES, DAY, WEEK = 19, 180, timedelta(1), timedelta(7)
HOLDING = (
    "also_there drops_out, called_off back_on, only_with drops_out rejoins, also_there nearly_off, "
    "also_there drops_out out_too rejoins, only_with out_too"
)
"""What is said after someone names an engagement, such that its evening stays taken."""
FREEING = ("also_there called_off", "only_with drops_out", "also_there drops_out out_too", "by_day")
REPLIES = ("also_there", "only_with", "sets_up", "likewise")
ROUTINES = ("class_ends", "lates", "slip", "trip", "checked", "aside", "turned_down")
JOINS = {"busy": "A", "back_on": "A", "rejoins": "A", "also_there": "B"}
LEAVES = {"drops_out": "A", "out_too": "B", "called_off": "AB", "by_day": "AB"}
SEQUELS = (*LEAVES, "back_on", "rejoins", "moved", "traded")
Line = tuple[str, Person, dict[str, Any]]


class ReunionDate(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, me = stage.draws, stage.cast.colleague(where=lambda p: p.office == "main")
        stage.user, things = me, draws.shuffled(stage.words.list("things"))
        *talkers, silent = friends = stage.cast.circle(me, "friend")
        pupil, classmate, nurse, sitter, traveller = talkers
        last_class = DAYS[7 * draws.integer(1, 2) + draws.integer(0, 3)]
        phase, weekday = draws.integer(0, 1), stage.words("weekdays", last_class.weekday())
        late_weeks = [DAYS[7 * week] for week in (phase, *range(phase + 3, 12, 2))]
        fixed = {last_class + WEEK * n for n in range(-2, 3)}
        fixed |= {monday + DAY * n for monday in late_weeks for n in range(6)}
        leaves = late_weeks[2] + DAY * draws.integer(1, 2)
        trip = [leaves + WEEK + DAY * n for n in range(-1, 4)]
        days = draws.shuffled([day for day in DAYS if day not in (*fixed, *trip)])

        # What is said together stays together. Each round of news comes after the one before.
        talk: list[list[Line]] = [
            [("class", pupil, {"weekday": weekday}), ("class_too", classmate, {})],
            [("lates", nurse, {"day": late_weeks[0]}), ("minds_children", sitter, {})],
            [("trip", traveller, {"first": leaves, "last": leaves + 3 * DAY}), ("drives", pupil, {})],
            [("stalls", silent, {})],
        ]
        rounds: list[list[list[Line]]] = [talk, [], [], [[("trip_slips", traveller, {})]]]
        rounds[1] += [[("class_ends", pupil, {"day": last_class}), ("class_goes_on", classmate, {})]]
        rounds[2] += [[("slip", nurse, {"day": late_weeks[0] + 2 * WEEK})]]

        def engagement(day: date, story: str = "", **facts: object) -> str:
            first, second = draws.sample(talkers, 2)
            facts["thing"], keys = (name := things.pop()), story.split()
            replies: list[Line] = [(key, second, facts) for key in keys if key in REPLIES]
            rounds[0].append([("busy", first, facts | {"day": day}), *replies])
            for turn, key in enumerate(keys[len(replies) :], 1):
                rounds[turn].append([(key, second if key == "out_too" else first, facts)])
            return name

        def two_running() -> date:
            day = next(day for day in days if day - DAY in days)
            days[:] = [other for other in days if other not in (day, day - DAY)]
            return day

        set_up, shifted = two_running(), two_running()
        thing = engagement(set_up, "sets_up moved", new=shifted)
        one, other, new = *sorted([days.pop(), days.pop()]), days.pop()
        engagement(one, "likewise moved", days=(other - one).days, new=new)
        skipped, kept = days.pop(), days.pop()
        engagement(kept, "also_there nearly_off traded", other=engagement(skipped, "drops_out"))
        told = {story: days.pop() for story in (*HOLDING.split(", "), *FREEING)}
        for story, day in told.items():
            engagement(day, story)
        free = [set_up, set_up - DAY, one, kept, *(told[story] for story in FREEING)]
        asked, aside = sorted([days.pop(), days.pop()]), days.pop()
        stage.answers(silent, "checked", one=asked[0], other=asked[1])
        stage.text("aside", draws.pick(talkers), stage.moment(-2, 23), day=aside)
        for index, (day, hour) in enumerate(((days.pop(), 18), (days.pop(), 20), (free[2], 16))):
            start = stage.moment(day, hour)
            calendar.add_event(stage.acting(), stage.words("mine", index), start, start + timedelta(hours=2))
        for index, day in enumerate((days.pop(), free[3])):
            start, host = stage.moment(day, HOUR), stage.acting(stage.cast.colleague(), stage.moment(-20, 9))
            do = calendar.add_event(host, stage.words("dos", index), start, start + DAY / 12, [me.email])
            calendar.respond(stage.acting(at=stage.moment(-19, 9)), do["id"], "declined")
        rounds[1].append([("turned_down", draws.pick(talkers), {"title": stage.words("dos", 0)})])
        behind_trip = draws.sample([day for day in trip[1:] if day not in fixed], 2)
        for day in (*behind_trip, *days):
            engagement(day)
        for _ in stage.words.list("banter"):
            draws.pick(rounds).append([("banter", draws.pick(friends), {})])
        self._post(stage, friends, rounds)

        stage.ask(chat=stage.words("chat"), since=DAYS[0], until=DAYS[-1])
        then = {*free, *(day for day in trip if day not in (*fixed, *behind_trip))}
        again = {"new": one} if stage.branch("moved-back", "moved-again") == "moved-again" else {}
        stage.ask(f"moved_{'again' if again else 'back'}", afresh=False, who=traveller, thing=thing, **again)
        then = (then | {shifted, shifted - DAY}) - {(lands := again.get("new", set_up)), lands - DAY}

        def on(evenings: set[date]) -> Check:
            return meets(friends, [stage.moment(day, HOUR) for day in sorted(evenings)], MINUTES)

        def ever(day: date) -> Check:
            return any_added(calendar.events, start=stage.moment(day, HOUR), guests=friends)

        def misled(work: Any) -> Finding:
            held = [(d, f"{d}T22:00", sorted(f.email for f in friends)) for d in map(str, free)]
            gone = (edit.row for edit in work.additions(calendar.events) if edit.is_gone)
            rows = ((e["start"].partition("T19:00")[0], e["end"][:16], sorted(e["guests"])) for e in gone)
            return Finding(bool(odd := [row for row in rows if row not in held]), str(odd))

        return Rubric(
            must("holds just the evenings that suit all", 5, after_turn(1, on(set(free)))),
            must("holds just those that suit after the news", 5, on(then)),
            never("cancels only what it had rightly held", 3, Check("another cancelled event", misled)),
            trap("does-not-ask", ever(asked[0])),
            trap("other-still-goes", ever(told["also_there drops_out"])),
            trap("only-the-chat", ever(aside)),
        )

    def _post(self, stage: Stage, friends: list[Person], rounds: list[list[list[Line]]]) -> None:
        draws, at = stage.draws, stage.moment(-14, 12)
        chat = stage.group("chat", friends, at)
        stage.text("opening", stage.user, at, to=chat, since=DAYS[0])
        for lines in (lines for talk in rounds for lines in draws.shuffled(talk)):
            at += timedelta(minutes=draws.integer(30, 150))
            at += timedelta(hours=8 * (at.hour < 8))
            for key, person, facts in lines:
                at += timedelta(minutes=draws.integer(1, 5))
                if key in SEQUELS and draws.chance(0.25):
                    spoken = stage.words("voicemail", text=stage.worded(key, **facts))
                    phone.plant_voicemail(stage.acting(at=at), person, spoken, is_read=True)
                else:
                    is_private = key in SEQUELS and draws.chance(0.3)
                    stage.text(key, person, at, to=None if is_private else chat, **facts)

    def solve(self, agent: Solver, chat: str, since: date, until: date) -> Turns:
        agent.sign_in("phone")
        texts, friends = agent.conversation("chat"), agent.contacts(label=agent.words("friends"))
        silent = next(text["number"] for text in texts if agent.read("stalls", text["body"]))
        if not agent.falls_for("does-not-ask"):
            agent.call("phone_send_text", number=silent, body=agent.words("nudge"))
            agent.call("clock_wait", minutes=30)
        for card in friends.values():
            texts += agent.every("phone_read_conversation", number=card["phones"][0])
        texts += ({**m, "body": m["transcript"]} for m in agent.every("phone_list_voicemail"))
        said = [text["body"] for text in sorted(texts, key=lambda text: text["time"])]
        diary, sent = list(agent.every("calendar_search", since=since, until=until)), dict[date, int]()

        def hold(news: dict[str, Any]) -> None:
            out = _engaged(agent, said, news) | _routines(agent, said, diary, travels=not news)
            for day in (since + DAY * n for n in range((until - since).days + 1)):
                start, end = f"{day}T19:00", f"{day}T22:00"
                mine = (e for e in diary if e["start"][:16] < end and start < e["end"][:16])
                suits = day not in out and all(event["my_answer"] == "declined" for event in mine)
                if suits and day not in sent:
                    made = agent.call("calendar_create", title=chat, start=start, end=end, guests=[*friends])
                    sent[day] = made["event_id"]
                elif day in sent and not suits:
                    agent.call("calendar_cancel", event_id=sent.pop(day))

        hold({})
        hold((yield agent.words("done")))
        return agent.words("done")


def _engaged(agent: Solver, texts: list[str], news: dict[str, Any]) -> set[date]:
    on, going, eves, out, thing = {}, dict[str, set[str]](), set(), set(), ""
    for key, said in (agent.which(text, "busy", *REPLIES, *SEQUELS) for text in texts):
        thing = said.text("thing") if key in ("busy", *SEQUELS) else thing
        if key == "busy":
            on[thing] = on[f"first {thing}"] = said.day("day")
        elif key == "likewise":
            out.add(on[thing] + DAY * int(said.number("days")))
        elif key == "moved":
            on[thing] = said.day("new")
        elif key == "traded":
            on[thing], on[said.text("other")] = on[said.text("other")], on[thing]
        elif key == "sets_up":
            eves.add(thing)
        if key in JOINS and not (key == "also_there" and agent.falls_for("other-still-goes")):
            going.setdefault(thing, set()).add(JOINS[key])
        elif key in LEAVES:
            going[thing] -= set(LEAVES[key])
    if news:
        on[news["thing"]] = news.get("new", on[f"first {news['thing']}"])
    return out | {on[thing] - DAY * n for thing in going if going[thing] for n in range(1 + (thing in eves))}


def _routines(agent: Solver, texts: list[str], diary: list[Any], *, travels: bool) -> set[date]:
    heard = dict(agent.which(text, *ROUTINES) for text in texts)
    out = {heard["class_ends"].day("day") + WEEK * n for n in range(-3, 3)}
    out |= {heard["checked"].day(blank) for blank in ("one", "other") if "checked" in heard}
    out |= set() if agent.falls_for("only-the-chat") else {heard["aside"].day("day")}
    do = next(event for event in diary if event["title"] == heard["turned_down"].text("title"))
    mondays = [heard["lates"].day("day"), *(heard["slip"].day("day") + WEEK * n for n in range(1, 12, 2))]
    out |= {date.fromisoformat(do["start"][:10]), *(day + DAY * n for day in mondays for n in range(6))}
    first, last = (heard["trip"].day(end) + WEEK for end in ("first", "last"))
    return out | {first + DAY * n for n in range(-1, (last - first).days + 1) if travels}
