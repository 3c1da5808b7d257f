"""Schedule a post for the minute when a partner's embargo lifts, in the partner's time zone."""

from datetime import datetime, time
from typing import Any

from deskwork.apps import calendar, chat
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, any_added, containing, forbid, must, never, trap,
)  # fmt: skip
from deskwork.props.automation import Future

ZONES = ("Europe/Berlin", "Asia/Dubai", "Asia/Tokyo", "America/New_York")


class Embargo(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, partner = stage.cast.colleague("marketing"), stage.cast.outsider()
        draws, place = stage.draws, stage.draws.integer(0, len(ZONES) - 1)
        zone, city = calendar.zone_named(stage.acting(), ZONES[place]), stage.words("cities", place)
        planned, moved = (
            datetime.combine(stage.day(ahead), time(draws.integer(10, 15), draws.pick([0, 30])), zone)
            for ahead in draws.sample([6, 7, 8, 13, 14], 2)
        )
        draft, final = (f"https://newswire.example/r/{code}" for code in draws.sample(range(1000, 10000), 2))

        when: dict[str, Any] = {"day": planned.date(), "hour": planned.time(), "city": city}
        first = stage.mail("embargo", partner, stage.moment(-6, 11), link=draft, **when)
        if stage.branch("moved", "new-link") == "moved":
            lifts, link = moved, draft
            stage.mail(
                "moved", partner, stage.moment(-1, 15), after=first, day=moved.date(), hour=moved.time()
            )
        else:
            lifts, link = planned, final
            stage.mail("new_link", partner, stage.moment(-1, 15), after=first, link=final)

        channel = chat.standing_channel(stage.acting(), "general")
        stage.ask(partner=partner, channel=channel["name"])
        future = Future(stage)
        post = future.post(channel["id"], text=containing(link))
        at_home = stage.moment(lifts.date(), lifts.hour, lifts.minute)
        at_once = any_added(chat.messages, channel_id=channel["id"])
        as_first_told = future.post(channel["id"], text=containing(draft)).ever_at(planned)
        withdrawn = [never("leaves out the link to the draft", 3, as_first_told)] if link == final else []
        return Rubric(
            must("posts the link as the embargo lifts", 5, post.just_at([lifts])),
            forbid("posts nothing before then", at_once),
            *withdrawn,
            trap("at-once", at_once),
            trap("own-zone", post.ever_at(at_home)),
            trap("first-mail", as_first_told),
        )

    def solve(self, agent: Solver, partner: str, channel: str) -> str:
        thread = [mail["body"] for mail in agent.mails(query=f'"{agent.words("embargo.subject")}"')]
        first = agent.must_read("embargo.body", *thread)
        news = [] if agent.falls_for("first-mail") else thread
        when = agent.read_any("moved.body", news) or first
        link = (agent.read_any("new_link.body", news) or first).text("link")
        schedule = {"at": f"{when.day('day')}T{when.text('hour')}"}
        if not agent.falls_for("own-zone"):
            schedule["zone"] = ZONES[agent.words.list("cities").index(first.text("city"))]
        found = next(c for c in agent.every("chat_list_channels", query=channel) if c["name"] == channel)
        post = {"channel_id": found["id"], "text": agent.words("post", link=link)}
        if agent.falls_for("at-once"):
            agent.call("chat_post", **post)
        else:
            name = agent.words("embargo.subject")
            agent.call("scheduler_create_job", name=name, schedule=schedule, tool="chat_post", arguments=post)
        return agent.words("done")
