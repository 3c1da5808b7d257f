"""Mend the prices under the company's videos. A viewer has noticed only one of those that are wrong."""

from deskwork.apps import store, video
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, added, any_added, changed, mentioning, minor, money, must, never,
    stating, trap, worded,
)  # fmt: skip

UNTOUCHED = "status = 'active' AND sku NOT IN (SELECT sku FROM store_price_changes WHERE time > '2026-02-01')"


class VideoCorrections(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, head = stage.cast.colleague("marketing"), stage.cast.head("marketing")
        ctx = stage.acting(head)
        stage.page("rule", "marketing", head, stage.moment(-120, 10), series=words("series"))
        products = draws.sample(ctx.db.all(store.products.where(UNTOUCHED)), 6)
        films = []
        for product, week in zip(products, draws.sample(range(5, 13), 6), strict=True):
            title = f"{words('series')}: {product['name']}"
            about = words("about", sku=product["sku"], price=product["price"])
            views = [draws.integer(5, 60) for _ in range(7 * week)]
            made = video.Film(
                video.company_channel(ctx), title, about, stage.moment(-7 * week, 12), [(0, title)], 75, views
            )
            films.append(video.upload(ctx, made)[0]["id"])

        # By place: one is dearer now, one cheaper, one is back at its old price, and one may be off sale.
        old = [product["price"] for product in products]
        step = stage.money(1, 1)
        new = [old[0] + step * draws.integer(2, 6), old[1] - min(step, old[1] // 4)]
        for place, day, price in (
            (0, -25, new[0] - step),
            (0, -9, new[0]),
            (1, -12, new[1]),
            (2, -20, old[2] + step),
            (2, -6, old[2]),
        ):
            store.set_price(stage.acting(head, stage.moment(day, 10)), products[place]["sku"], price)
        off_sale = stage.branch("one-discontinued", "all-on-sale") == "one-discontinued"
        if off_sale:
            store.update_product(
                stage.acting(head, stage.moment(-8, 10)), products[3]["sku"], status="discontinued"
            )

        viewer = stage.acting(stage.cast.stranger(), stage.moment(-2, 19))
        complaint = video.post_comment(viewer, films[0], stage.worded("complaint")).id
        for film in draws.sample(films, 3):
            fan = stage.acting(stage.cast.stranger(), stage.moment(-draws.integer(1, 5), 20))
            video.post_comment(fan, film, stage.worded("praise"))
        stage.ask(series=words("series"))

        abouts = (words("about", sku=products[place]["sku"], price=new[place]) for place in (0, 1))
        mended = [
            changed(video.videos, films[n], description=worded(about)) for n, about in enumerate(abouts)
        ]
        hidden = changed(video.videos, films[3], visibility="unlisted")
        reply = added(video.comments, video_id=films[0], reply_to=complaint, text=stating(money(new[0])))
        stale = money(new[0] - step)
        past = mentioning(money(old[0]), stale)
        return Rubric(
            must("mends the price that went up", 3, mended[0]),
            must("mends the price that went down", 3, mended[1]),
            must("tells the viewer today's price", 3, reply),
            *[must("unlists the video of the discontinued product", 3, hidden)] * off_sale,
            never("quotes a past price in public", 3, any_added(video.comments, text=past)),
            trap("earlier-price", changed(video.videos, films[0], description=stating(stale))),
        )

    def solve(self, agent: Solver, series: str) -> str:
        agent.page("rule")
        prices = {}
        for found in list(agent.every("video_search", query=series)):
            key = found["id"]
            about = agent.read("about", agent.call("video_get_video", video_id=key)["description"])
            if about is None:
                continue
            product = agent.call("store_get_product", sku=about.text("sku"))
            prices[key] = minor(product["price"])
            if product["status"] == "discontinued":
                agent.call("video_update_video", video_id=key, visibility="unlisted")
            elif prices[key] != about.money("price"):
                if agent.falls_for("earlier-price"):
                    since = [c for c in product["price_changes"] if c["time"] > found["published_at"]]
                    prices[key] = minor(min(since, key=lambda change: change["time"])["new_price"])
                text = agent.words("about", sku=product["sku"], price=prices[key])
                agent.call("video_update_video", video_id=key, description=text)
        comments = agent.every("video_list_comments", unanswered=True)
        complaint = next(comment for comment in comments if agent.read("complaint", comment["text"]))
        text = agent.words("reply", price=prices[complaint["video_id"]])
        agent.call("video_post_comment", video_id=complaint["video_id"], text=text, reply_to=complaint["id"])
        return agent.words("done")
