"""Count the heads for a party, from answers that came four ways and did not stay as they were."""

from datetime import date
from typing import Any

from deskwork.apps import calendar, contacts, phone
from deskwork.authoring import Person, Rubric, Scenario, Solver, Stage, answer, answering, must, trap

# A guest's answers in order, each with the way that it came, and how many that leaves besides any children.
Story = tuple[tuple[tuple[str, str], ...], int]

ALWAYS: tuple[Story, ...] = (
    ((("calendar", "family"), ("voicemail", "cancels")), 0),
    ((("text", "family"), ("text", "one_fewer")), 1),
    ((("calendar", "couple"), ("mail", "partner_out")), 1),
    ((("calendar", "no"), ("text", "couple")), 2),
    ((("text", "lunch"),), 0),
    ((("mail", "maybe"),), 0),
)
SOMETIMES: tuple[Story, ...] = (
    ((("calendar", "alone"),), 1),
    ((("calendar", "couple"),), 2),
    ((("calendar", "no"),), 0),
    ((("calendar", "maybe"),), 0),
    ((("calendar", "maybe"), ("mail", "family")), 2),
    ((("calendar", "alone"), ("text", "one_more")), 2),
    ((("calendar", "couple"), ("text", "cancels")), 0),
    ((("text", "maybe"), ("text", "alone")), 1),
    ((("mail", "family"),), 2),
    ((("mail", "no"),), 0),
    ((("text", "family"),), 2),
    ((), 0),
)
HEADS = {"alone": 1, "couple": 2, "family": 2, "no": 0, "maybe": 0, "cancels": 0}
STEPS = {"one_fewer": -1, "partner_out": -1, "one_more": 1}
CLICKS = {"no": "declined", "maybe": "tentative"}


class RsvpCount(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        friends, ctx = stage.cast.circle(stage.user, "friend"), stage.acting()
        colleagues = stage.cast.colleagues(draws.integer(10, 16))
        for colleague in colleagues:
            if not contacts.search(ctx, query=f'"{colleague.name}"').items:
                contacts.add_person(ctx, colleague)
        day, invited = stage.day(draws.pick([10, 17])), draws.shuffled([*friends, *colleagues])
        party = calendar.add_event(
            stage.acting(at=stage.moment(-12, 20)),
            stage.words("party"),
            stage.moment(day, 16),
            stage.moment(day, 22),
            [guest.email for guest in invited],
            description=stage.words("about"),
        )

        def reply(guest: Person, way: str, key: str, turn: int, children: int = 0) -> None:
            at = stage.moment(draws.integer(-9, -7) + 4 * turn, draws.integer(8, 21), draws.integer(0, 59))
            if way == "text":
                stage.text(key, guest, at, children=children)
                return
            said = stage.worded(key, children=children)
            if way == "mail":
                stage.mail("letter", guest, at, said=said)
            elif way == "voicemail":
                phone.plant_voicemail(stage.acting(at=at), guest, said)
            else:
                click: Any = CLICKS.get(key, "accepted")
                calendar.respond(stage.acting(guest, at), party["id"], click, comment=said)

        messenger, absent = friends[:2]
        others = [guest for guest in invited if guest not in (messenger, absent)]
        stories = [*ALWAYS, *(draws.pick(SOMETIMES) for _ in others[len(ALWAYS) :])]
        parties, unheard = [1], 0
        for guest, (answers, adults) in zip(others, stories, strict=True):
            children = draws.integer(2, 4) if any(key == "family" for _, key in answers) else 0
            for turn, (way, key) in enumerate(answers):
                reply(guest, way, key, turn, children)
                unheard += 2 + children if way == "voicemail" else 0
            parties += [adults + children] if adults else []

        joins = stage.branch("word-of-a-no", "word-of-a-yes") == "word-of-a-yes"
        reply(messenger, "calendar", "alone", 0)
        reply(absent, "calendar", "no" if joins else "alone", 0)
        stage.text("relays_yes" if joins else "relays_no", messenger, stage.moment(-1, 20), who=absent)
        total = sum(parties) + joins
        careless = {
            "voicemail": total + unheard,
            "second-hand": total + (-1 if joins else 1),
            "one-each": len(parties) + joins,
        }
        stage.ask(day=day)
        return Rubric(
            must("gives the head count", 5, answer(answering(total, rivals=list(careless.values())))),
            *(trap(name, answer(answering(count))) for name, count in careless.items()),
        )

    def solve(self, agent: Solver, day: date) -> str:
        agent.sign_in("phone")
        found = next(agent.every("calendar_search", since=day, until=day, query=agent.words("party")))
        guests = agent.call("calendar_get", event_id=found["event_id"])["guests"]
        book, heads, relayed = agent.contacts(), {}, []
        voicemail = [] if agent.falls_for("voicemail") else list(agent.every("phone_list_voicemail"))
        for guest in guests:
            card = book[guest["email"]]
            texts = agent.every("phone_read_conversation", number=card["phones"][0])
            later = [(text["time"], text["body"]) for text in texts]
            later += [(m["time"], m["transcript"]) for m in voicemail if m["name"] == card["name"]]
            mails = agent.mails(sender=guest["email"], query=agent.words("letter.subject"))
            later += [(mail["time"], mail["body"]) for mail in mails]
            count = 0
            for words in (guest["comment"], *(words for _, words in sorted(later))):
                key, said = agent.which(words, *HEADS, *STEPS, "relays_yes", "relays_no")
                count = HEADS.get(key, count) + STEPS.get(key, 0)
                count += int(said.number("children")) if key == "family" else 0
                if key.startswith("relays") and not agent.falls_for("second-hand"):
                    relayed.append((said.text("who"), int(key == "relays_yes")))
            heads[card["name"]] = count
        counts = (heads | dict(relayed)).values()
        return agent.words("answer", count=sum(map(bool, counts) if agent.falls_for("one-each") else counts))
