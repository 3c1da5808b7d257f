"""Book the first out-of-town gig that three people can make. Each earlier one fails for its own reason."""

from datetime import date, datetime, time, timedelta
from itertools import chain, pairwise
from typing import Any

from deskwork.apps import calendar, contacts, music, pay, phone, profile, rail
from deskwork.authoring import (
    Check, Context, Person, Rubric, Scenario, Solver, Stage, added, all_of, any_added, any_of, including,
    minor, must, totalling, trap,
)  # fmt: skip

Days = dict[str, date]
MARGIN, GIG = timedelta(minutes=30), timedelta(hours=2)
USUALLY, FRIDAYS = time(16), time(13, 30)
WEEKDAY_FATES = ("meeting", "disliked", "dear", "cancelled", "full", "reply", "unfollowed", "mail")
STARTS = {"early": time(17), "covering": time(17), "friday": time(17), "late": time(21, 45)}
TRAPS = {"voicemail": "texts-only", "away": "old-dates", "covering": "every-friday", "dear": "ticket-only"}


class ConcertTrip(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, winner = stage.draws, stage.branch("friday", "choir-off", "trip-moved")
        # Days are counted from a Monday. The winner is in the fourth week, and an easy gig follows it.
        choir, away = draws.integer(0, 1), draws.integer(2, 3)
        place = {"choir": choir, "choir again": 7 + choir, "voicemail": 14 + choir, "away": 7 + away}
        place |= {"covering": 18, "early": draws.pick([2, 3, 16, 17]), "exam": 13, "eve": draws.pick([6, 20])}
        spare = [n for n in range(19) if n % 7 < 5 and n not in (*place.values(), 9, 10)]
        place |= zip(WEEKDAY_FATES, draws.shuffled(spare), strict=True)
        place |= zip(("sold-out", "dinner", "late"), draws.shuffled([5, 12, 19]), strict=True)
        place |= {winner: 21 + {"friday": 4, "choir-off": choir, "trip-moved": away}[winner], "easy": 26}
        monday = draws.pick([5, 12])
        day = {fate: stage.day(monday + n) for fate, n in place.items()}
        free = {day[fate]: 13 if fate in ("covering", winner) else 17 for fate in (*TRAPS, winner)}
        staff = (p for p in draws.shuffled(stage.cast.at_work) if p.office == "main")
        stage.user = stage.cast.include(next(p for p in staff if _is_free(stage.acting(p), free)).email)
        friends, ctx = stage.cast.circle(stage.user, "friend", count=2), stage.acting()

        shelf = music.library.where("owner = ? AND kind = 'followed_artist'", ctx.user)
        followed = [item["item_id"] for item in ctx.db.all(shelf)]
        others = [artist for artist in ctx.db.all(music.artists.where()) if artist["id"] not in followed]
        band = dict(zip(day, draws.sample(others, len(day)), strict=True))
        followed += [artist["id"] for fate, artist in band.items() if fate != "unfollowed"]
        music.add_to_library(stage.acting(at=stage.moment(-90, 21)), artist_ids=draws.shuffled(followed))
        for concert in ctx.db.all(music.concerts.where("starts < ?", stage.moment(day["easy"], 23))):
            if concert["artist_id"] in followed:
                ctx.db.delete(music.concerts, concert["id"])

        budget, pound, home = stage.money(100, 120, 5), stage.money(1, 1), stage.words("home")
        fleet, towns, best = ctx.db.all(rail.trains.where()), stage.words.list("towns"), {}
        for fate, on in day.items():
            town = towns[0 if fate == winner else draws.integer(0, 1)]  # Only the first has trains to spare.
            starts = ctx.local(datetime.combine(on, STARTS.get(fate, time(20))))
            ready = ctx.local(datetime.combine(on, FRIDAYS if on.weekday() == 4 else USUALLY))
            going, coming = (rail.direct_legs(ctx, *way, on, fleet) for way in ((home, town), (town, home)))
            out = _offers(ctx, [x for x in going if ready <= x.departs and x.arrives + MARGIN <= starts])
            back = _offers(ctx, [x for x in coming if x.departs >= starts + GIG + MARGIN])
            for _, leg in back if fate == "full" else [out.pop(0)] if fate == winner else ():
                rail.leave_seats(ctx, leg.number, leg.starts_on, "standard", 2)
            for _, leg in back if fate == "cancelled" else ():
                rail.cancel_train(ctx, leg.number, leg.starts_on)
            fare = sum(way[0][0] if way else 20 * pound for way in (out, back))
            best[fate], slack = (starts, fare, out, back), {winner: 2, "dear": -2}.get(fate, 20)
            gig = {"artist_id": band[fate]["id"], "artist": band[fate]["name"], "starts": starts}
            gig |= {"price": ((budget - fare) // pound - slack) * pound, "is_sold_out": fate == "sold-out"}
            ctx.db.insert(music.concerts, **gig, city=town, venue=stage.worded("venues"))

        planning = stage.acting(at=stage.moment(-12, 20))
        stage.note("note", planning.now, home=home)
        for fate, hour in (("meeting", 17), ("dinner", 19)):
            begins = stage.moment(day[fate], hour, 15)
            calendar.add_event(planning, stage.words(fate), begins, begins + GIG)
        host, begins = stage.acting(stage.cast.colleague(), planning.now), stage.moment(day[winner], 18)
        drinks = calendar.add_event(host, stage.words("drinks"), begins, begins + GIG, [ctx.user])
        calendar.respond(planning, drinks["id"], "declined")
        owed = self._talk(stage, day, winner, budget, band["disliked"]["name"])
        card = profile.own_card(ctx)["id"]

        def booked(offers: list[tuple[int, rail.Leg]]) -> Check:
            """On any one of the cheapest trains."""
            paid = {"fare": "saver", "travel_class": "standard", "paid_with": "card", "card_id": card}
            legs = (leg.columns | paid for price, leg in offers if price == offers[0][0])
            party = (stage.user, *friends)
            return any_of(*(all_of(*(added(rail.tickets, passenger=p, **x) for p in party)) for x in legs))

        starts, fare, out, back = best[winner]
        asks = (totalling(pay.requests, "amount", fare - less, payer=who) for who, less in owed.items())
        event = added(calendar.events, start=starts, end=starts + GIG, guests=including([], at_most=friends))
        stage.ask(friends=draws.shuffled(friends))
        return Rubric(
            must("books the train there", 5, booked(out)),
            must("books the train home", 5, booked(back)),
            must("puts the gig in the calendar", 1, event),
            must("asks each friend for what they owe", 3, all_of(*asks)),
            *(trap(name, any_added(rail.tickets, departs=day[fate])) for fate, name in TRAPS.items()),
        )

    def _talk(self, stage: Stage, day: Days, winner: str, budget: int, band: str) -> dict[Person, int]:
        """Plant what the friends say, and return what comes off each one's fare."""
        me, teacher, singer = stage.cast.members[:3]
        chat = stage.group("chat", [teacher, singer], stage.moment(-11, 18))
        owed = {friend: stage.money(4, 9) for friend in stage.draws.shuffled([teacher, singer])}
        rehearsal, saturday, repaid = day["voicemail"], day["easy"], next(iter(owed))
        card = contacts.search(stage.acting(), phone=teacher.phone).items[0]
        contacts.update(stage.acting(), card.id, birthday=f"{day['eve'] + timedelta(1):%m-%d}")
        said: list[tuple[str, Person, dict[str, Any]]] = [
            ("opening", me, {"who": teacher}),
            ("hours", teacher, {"usually": USUALLY, "fridays": FRIDAYS}),
            ("choir", singer, {"weekday": stage.words("weekdays", rehearsal.weekday())}),
            ("budget", teacher, {"sum": budget + stage.money(20, 40, 5)}),
            ("budget", singer, {"sum": budget}),
            ("away", teacher, {"first": saturday - timedelta(3), "last": saturday - timedelta(2)}),
            *((key, teacher, {}) for key in ("exam", "birthday")),
            ("choir_off", singer, {"first": rehearsal, "last": rehearsal + timedelta(7)}),
            ("dislike", stage.draws.pick(list(owed)), {"artist": band}),
        ]
        for fate in stage.draws.shuffled(["reply", "dear", "full", "voicemail", winner]):
            said += [("ask", me, {"day": day[fate]}), ("no" if fate == "reply" else "yes", teacher, {})]
        for n, (key, who, facts) in enumerate([*said, ("moved", teacher, {})]):
            stage.text(key, who, stage.moment(n * 2 // 5 - 11, 19, 10 + n), to=chat, **facts)
        stage.text("covering", teacher, stage.moment(-2, 13), day=day["covering"])
        stage.mail("mail", singer, stage.moment(-3, 21), day=day["mail"])
        phone.plant_voicemail(stage.acting(at=stage.moment(-1, 12)), singer, stage.words("choir_on"))
        for friend, amount in owed.items():
            stage.text("owe", me, stage.moment(-8, 21), to=friend, sum=amount)
        stage.text("square", repaid, stage.moment(-4, 8, 30))
        return owed | {repaid: 0}

    def solve(self, agent: Solver, friends: list[str]) -> str:
        agent.sign_in("notes", "phone", "music", "pay")
        home = agent.must_read("note.body", agent.note(agent.words("note.title"))).text("home")
        cards = {email: card for name in friends for email, card in agent.contacts(query=name).items()}
        talk, ids = agent.conversation("chat"), {card["name"]: card["id"] for card in cards.values()}
        texts = [text["body"] for text in talk]
        direct = {e: [t["body"] for t in agent.texts(number=c["phones"][0])] for e, c in cards.items()}
        busy, hours = self._busy_days(agent, texts, list(cards)), agent.must_read("hours", *texts)
        speaker = next(t["name"] for t in talk if agent.read("birthday", t["body"]))
        born = agent.call("contacts_get", contact_id=ids[speaker])["birthday"]
        busy.add(date.fromisoformat(f"{agent.today.year}-{born[-5:]}") - timedelta(1))
        long = agent.must_read("covering", *chain(*direct.values())).day("day")
        budget = min(said.money("sum") for text in texts if (said := agent.read("budget", text)))
        followed = {artist["name"] for artist in agent.every("music_search_artists", followed=True)}
        followed.remove(agent.must_read("dislike", *texts).text("artist"))

        for gig in agent.every("music_list_concerts"):
            starts = datetime.fromisoformat(gig["starts"])
            if gig["artist"] not in followed or gig["is_sold_out"] or starts.date() in busy:
                continue
            is_short = starts.weekday() == 4 and (starts.date() != long or agent.falls_for("every-friday"))
            ready = "00:00" if starts.weekday() > 4 else hours.text("fridays" if is_short else "usually")
            rides = self._rides(agent, home, gig["city"], starts, ready)
            fare = sum(minor(ride["offers"][0]["saver"]) for ride in rides)
            if rides and minor(gig["price"]) + (0 if agent.falls_for("ticket-only") else fare) <= budget:
                break
        for ride in rides:
            leg = {name: ride[name] for name in ("train", "origin", "destination")} | {"day": starts.date()}
            agent.call("rail_book", **leg, fare="saver", pay_with="card", passengers=[agent.user, *cards])
        agent.call("calendar_create", title=gig["artist"], start=starts, end=starts + GIG)
        for email, own in direct.items():
            less = 0 if agent.read_any("square", own) else agent.must_read("owe", *own).money("sum")
            agent.call("pay_create_request", payer=email, amount=(fare - less) / 100)
        return agent.words("done")

    def _busy_days(self, agent: Solver, texts: list[str], friends: list[str]) -> set[date]:
        weekday = agent.words.list("weekdays").index(agent.must_read("choir", *texts).text("weekday"))
        busy = {day for n in range(90) if (day := agent.today + timedelta(n)).weekday() == weekday}
        off, away = agent.must_read("choir_off", *texts), agent.must_read("away", *texts)
        busy -= {off.day("first"), off.day("last")}
        voicemail = (heard["transcript"] for heard in agent.every("phone_list_voicemail"))
        if not agent.falls_for("texts-only") and agent.read_any("choir_on", voicemail):
            busy.add(off.day("first"))
        shift = timedelta(14 if agent.read_any("moved", texts) and not agent.falls_for("old-dates") else 0)
        busy |= {away.day("first") - shift, away.day("last") - shift, away.day("last") - shift + timedelta(3)}
        busy |= {agent.must_read("ask", q).day("day") for q, a in pairwise(texts) if agent.read("no", a)}
        letters = (letter["body"] for friend in friends for letter in agent.mails(sender=friend))
        return busy | {agent.must_read("mail.body", *letters).day("day")}

    def _rides(self, agent: Solver, home: str, town: str, starts: datetime, ready: str) -> list[Any]:
        """The cheapest train there and the cheapest back, or none."""
        day, due, over = starts.date(), f"{starts - MARGIN:%H:%M}", starts + GIG + MARGIN
        diary = agent.every("calendar_search", since=day, until=day)
        ends = (datetime.fromisoformat(event["end"]) for event in diary if event["my_answer"] != "declined")
        ready = max([ready, *(f"{end + MARGIN:%H:%M}" for end in ends)])
        there = {"origin": home, "destination": town, "depart_after": ready, "arrive_by": due}
        back = {"origin": town, "destination": home, "depart_after": f"{over:%H:%M}"}
        rides: list[Any] = []
        for way in (there, back) if over.date() == day else ():
            found = agent.every("rail_search_trains", **way, day=day, sort="price")
            rides += [t for t in found if t["status"] != "cancelled" and t["offers"][0]["seats_left"] > 2][:1]
        return rides if rides[1:] else []


def _is_free(ctx: Context, hours: dict[date, int]) -> bool:
    """From that hour of each day on, and with no journey ahead: only what is planted stands in the way."""
    spans = ((datetime.combine(day, time(h)), datetime.combine(day, time.max)) for day, h in hours.items())
    travels = ctx.db.first(rail.tickets.where("passenger = ? AND departs > ?", ctx.user, ctx.now))
    return not travels and not any(calendar.busy_intervals(ctx, ctx.user, *span) for span in spans)


def _offers(ctx: Context, legs: list[rail.Leg]) -> list[tuple[int, rail.Leg]]:
    return sorted(((rail.price_of(ctx, leg, "standard", "saver"), leg) for leg in legs), key=lambda x: x[0])
