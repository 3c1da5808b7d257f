"""Refresh a course's papers and videos. Only the syllabus still names the videos that went private."""

from deskwork.apps import papers, video, wiki
from deskwork.authoring import (
    Row, Rubric, Scenario, Solver, Stage, changed, corrected, in_order, including, must, satisfying, trap,
)  # fmt: skip


class ReadingList(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, partner = stage.cast.colleagues(2, "marketing")
        ctx, title = stage.acting(at=stage.moment(-640, 11)), words("course")

        def drawn(count: int, condition: str) -> list[Row]:
            """Among the papers that were out when the list was made."""
            found = papers.papers.where(
                f"published_on < '2024-09-01' AND retracted_on IS NULL AND {condition}"
            )
            return draws.sample(ctx.db.all(found), count)

        recent = "SELECT id FROM papers_papers WHERE published_on > '2023-01-01' AND retracted_on IS NULL"
        *superseded, doomed = drawn(3, f"published_version_id IN ({recent})")
        waiting = drawn(1, "is_preprint AND published_version_id IS NULL")
        withdrawn, example, *sound = drawn(7, "NOT is_preprint AND preprint_id IS NULL")
        for key in (withdrawn["id"], example["id"], doomed["published_version_id"]):
            papers.retract(ctx, key, stage.day(-draws.integer(3, 12)), draws.integer(0, 2))
        held = [paper["id"] for paper in (*superseded, doomed, *waiting, withdrawn, example, *sound)]
        reading = papers.create_reading_list(ctx, title, held).id

        about = {"about": words("channel_about"), "department": None}
        own, copier = (
            ctx.db.insert(video.channels, name=name, subscribers=draws.integer(900, 9000), **about)
            for name in words.list("channels")
        )
        topics = draws.shuffled(words.list("topics"))

        def film(channel: Row, form: str, topic: str, age: int, visibility: str = "public") -> int:
            name, day = words(form, topic=topic), stage.moment(-age, 12)
            seconds = draws.integer(40, 90) if form == "clip" else draws.integer(1500, 2400)
            made = video.Film(
                channel, name, name, day, [(0, topic)], seconds, [draws.integer(300, 9000)], visibility
            )
            return int(video.upload(ctx, made)[0]["id"])

        lectures = [film(own, "lecture", topic, draws.integer(650, 800)) for topic in topics]
        playlist = video.create_playlist(ctx, title, lectures).id
        remade, lost, unlisted = draws.sample(range(len(topics) - 1), 3)
        for place, visibility in ((remade, "private"), (lost, "private"), (unlisted, "unlisted")):
            ctx.db.update(video.videos, lectures[place], visibility=visibility)
        fresh = film(own, "remake", topics[remade], 60)
        copies = [film(copier, "lecture", topics[place], 20) for place in (remade, lost)]
        for place in (remade, lost):
            film(own, "clip", topics[place], 30)

        listed = " · ".join(f"{n}. {words('lecture', topic=topic)}" for n, topic in enumerate(topics, 1))
        page = stage.page("syllabus", "marketing", stage.user, ctx.now, channel=own["name"], videos=listed)
        keeps = stage.branch("example-kept", "example-dropped") == "example-kept"
        wiki.add_comment(stage.acting(partner, stage.moment(-2, 11)), page, words("idea", doi=example["doi"]))
        wiki.add_comment(stage.acting(at=stage.moment(-2, 15)), page, words(stage.chosen_branch))
        stage.ask(course=title)

        to_read = [paper["id"] for paper in (*waiting, *sound, *[example] * keeps)]
        to_read += [paper["published_version_id"] for paper in superseded]
        to_watch = [fresh if key == lectures[remade] else key for key in lectures if key != lectures[lost]]
        copied = satisfying("with another channel's copy", lambda keys: set(keys) & set(copies))
        return Rubric(
            must(
                "brings the papers up to date",
                3,
                corrected(papers.reading_lists, reading, name=title, paper_ids=to_read),
            ),
            must(
                "brings the videos up to date",
                3,
                corrected(video.playlists, playlist, title=title, video_ids=in_order(to_watch)),
            ),
            trap(
                "retracted-version",
                changed(papers.reading_lists, reading, paper_ids=including([doomed["published_version_id"]])),
            ),
            trap("other-channel", changed(video.playlists, playlist, video_ids=copied)),
        )

    def solve(self, agent: Solver, course: str) -> str:
        syllabus, comments = agent.page("syllabus"), agent.comments("syllabus")
        idea = agent.must_read("idea", *comments).text("doi")
        spared = idea if agent.read_any("example-kept", comments) else None
        reading = next(found for found in agent.every("papers_list_reading_lists") if found["name"] == course)
        add, remove = [], []
        for key in reading["paper_ids"]:
            paper = agent.call("papers_get_paper", paper_id=key)
            if newer := paper["published_version_id"]:
                remove.append(key)
                retracted = agent.call("papers_get_paper", paper_id=newer)["retracted_on"]
                if not retracted or agent.falls_for("retracted-version"):
                    add.append(newer)
            elif paper["retracted_on"] and paper["doi"] != spared:
                remove.append(key)
        agent.call("papers_update_reading_list", list_id=reading["id"], add=add, remove=remove)

        playlist = next(found for found in agent.every("video_list_playlists") if found["title"] == course)
        shown = {
            film["id"] for film in agent.call("video_get_playlist", playlist_id=playlist["id"])["videos"]
        }
        to_watch = []
        for key, line in zip(playlist["video_ids"], syllabus.text("videos").split(" · "), strict=True):
            if key in shown:
                to_watch.append(key)
                continue
            topic = next(topic for topic in agent.words.list("topics") if topic in line)
            to_watch += [
                film["id"]
                for film in agent.every("video_search", query=topic)
                if not agent.read("clip", film["title"])
                and (film["channel"] == syllabus.text("channel") or agent.falls_for("other-channel"))
            ][:1]
        agent.call("video_update_playlist", playlist_id=playlist["id"], video_ids=to_watch)
        return agent.words("done")
