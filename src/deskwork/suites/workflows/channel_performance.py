"""Compare a video series' episodes and presenters fairly: equal time on air, and no bought views."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from statistics import mean
from typing import Any

from deskwork.apps import drive, sheets, video
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, gate, must, rounded, trap,
)  # fmt: skip

DECK = "series.pptx"
WEEK = 7


class ChannelPerformance(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("marketing")
        buyer, *hosts = stage.cast.colleagues(4, "marketing")
        ctx, series = stage.acting(), words("series")
        channel, is_ripe = (
            video.company_channel(ctx),
            stage.branch("last-too-new", "last-counts") == "last-counts",
        )
        ages = [*range(79, 10, -12), draws.integer(8, 9) if is_ripe else draws.integer(4, 5)]
        billed = [*draws.shuffled(hosts * 2), draws.pick(hosts)]
        swapped, *promoted = draws.sample(range(len(ages) - 1), 4)
        seen = [*billed]
        seen[swapped] = draws.pick([host for host in hosts if host != billed[swapped]])

        own, gross, adverts = dict[int, int](), dict[int, int](), list[list[Any]]()
        for index, age in enumerate(ages):
            peak, day = draws.integer(500, 1400), stage.moment(-age, 10)
            daily = [peak // (n + 1) + draws.integer(5, 40) for n in range(age)]
            daily[0] += -sum(daily[:WEEK]) % 12  # So that every presenter's average is whole.
            own[index] = sum(daily[:WEEK])
            # The second campaign runs on past the first week, and the third starts after it.
            for n in [(1, 2), (5, 6, 7, 8), (9, 10)][promoted.index(index)] if index in promoted else ():
                ordered = draws.integer(600, 1500, 100)
                delivered = ordered - draws.integer(20, 240)
                daily[n] += delivered
                adverts.append(
                    [str(stage.day(n - age)), words("short", number=index + 1), ordered, delivered]
                )
            gross[index] = sum(daily[:WEEK])
            room = words("rooms", index)
            hello = words("stand-in" if index == swapped else "hello", me=seen[index], other=billed[index])
            lines = [(0, hello), (9, words("topic", room=room)), (410, words("bye"))]
            title = words("episode", series=series, number=index + 1, room=room)
            about = words("about", who=billed[index])
            video.upload(ctx, video.Film(channel, title, about, day, lines, draws.integer(420, 600), daily))
        teaser, views = words("trailer", series=series), [draws.integer(300, 900) // n for n in range(1, 87)]
        video.upload(
            ctx, video.Film(channel, teaser, teaser, stage.moment(-86, 10), [(0, teaser)], 25, views)
        )
        buying, folder = stage.acting(buyer, stage.moment(-1, 15)), drive.department_folder(ctx, "marketing")
        sheets.add_spreadsheet(buying, words("log"), {"Ads": [words.list("header"), *adverts]}, folder["id"])
        stage.ask(series=series)

        counted = range(len(ages) - (not is_ripe))
        labels, deck = [f"E{index + 1}" for index in counted], Deliverable(DECK)
        shows = {host: [own[n] for n in counted if seen[n] == host] for host in hosts}
        rows = {
            host: {"Episodes": len(views), "Average": rounded(Decimal(sum(views)) / len(views), 0)}
            for host, views in shows.items()
        }
        table = Listing(DECK, "Presenter", rows)
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("charts each episode's own first week", 5, deck.plots([own[n] for n in counted], by=labels)),
            must(
                "counts each presenter's episodes",
                3,
                all_of(table.has_its_rows(), table.has_right("Episodes")),
            ),
            must("gives each presenter's average", 3, table.has_right("Average")),
            trap("bought-views", deck.plots([gross[n] for n in counted], by=labels)),
            trap("billed-presenter", table.has_row(seen[swapped], Episodes=len(shows[seen[swapped]]) - 1)),
            *[trap("short-week", deck.plots(list(own.values())))] * (not is_ripe),
        )

    def solve(self, agent: Solver, series: str) -> str:
        words = agent.words
        book = next(agent.every("sheets_list_spreadsheets", query=words("log")))
        adverts = [
            row["values"] for row in agent.call("sheets_read_range", spreadsheet_id=book["id"])["rows"]
        ]
        views, shows = dict[str, int](), defaultdict[str, list[int]](list)
        for film in list(agent.every("video_search", query=f'"{series}"', sort="oldest")):
            episode, first = (
                agent.read("episode", film["title"]),
                date.fromisoformat(film["published_at"][:10]),
            )
            last = first + timedelta(WEEK - 1)
            if not episode or (last >= agent.today and not agent.falls_for("short-week")):
                continue
            details, number = agent.call("video_get_video", video_id=film["id"]), episode.text("number")
            week = {
                "channel_id": details["channel_id"],
                "video_id": film["id"],
                "since": first,
                "until": last,
            }
            count = next(agent.every("video_get_analytics", **week))["views"]
            if not agent.falls_for("bought-views"):
                name = words("short", number=number)
                count -= sum(got for day, what, _, got in adverts if what == name and day <= str(last))
            hello = agent.call("video_get_transcript", video_id=film["id"])[0]["text"]
            host = agent.which(hello, "stand-in", "hello")[1].text("me")
            if agent.falls_for("billed-presenter"):
                host = agent.must_read("about", details["description"]).text("who")
            views[f"E{number}"] = count
            shows[host].append(count)
        rows = [[host, str(len(counts)), str(round(mean(counts)))] for host, counts in shows.items()]
        titles = words.list("titles")
        agent.call("slides_create", path=DECK)
        agent.call("slides_add", path=DECK, slides=[{"layout": "Title Only", "title": t} for t in titles])
        plotted = [{"name": titles[0], "values": list(views.values())}]
        agent.call("slides_chart", path=DECK, slide=1, categories=list(views), series=plotted, labels=True)
        agent.call("slides_table", path=DECK, slide=2, rows=[["Presenter", "Episodes", "Average"], *rows])
        return words("done")
