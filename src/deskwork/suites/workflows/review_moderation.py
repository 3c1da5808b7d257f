"""Hide the reviews that break the rules, keep the merely harsh ones, and pass on a report of danger."""

from datetime import date

from deskwork.apps import store, todo
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, added, changed, containing, must, one_of, trap,
)  # fmt: skip

BREACHES = ("spam", "abusive", "personal_data", "off_topic")
GROUNDS = {**{kind: kind for kind in BREACHES}, "danger_with_phone": "personal_data"}
BOUGHT = """
    SELECT customer, sku, phone FROM store_orders o JOIN store_order_lines ON order_id = o.id
    JOIN store_customers ON email = customer
    WHERE status = 'delivered' AND placed_at BETWEEN ? AND ? AND sku LIKE ?
        AND o.id NOT IN (SELECT order_id FROM store_reviews WHERE order_id IS NOT NULL)
    ORDER BY number
"""
KETTLES = "KT-17%"


class ReviewModeration(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague("marketing")
        head, inspector = stage.cast.head("marketing"), stage.cast.colleague("operations")
        project = stage.words("project")
        long_ago = stage.moment(-90, 11)
        safety = todo.record_project(
            stage.acting(inspector, long_ago), project, members=[stage.user.email, head.email]
        )
        stage.page("rules", "marketing", head, long_ago, project=project, who=inspector)

        danger = stage.branch("danger", "danger_with_phone")
        db, spring = stage.acting().db, (stage.moment(-70, 0), stage.moment(-14, 0))
        kettle = draws.pick(db.all(BOUGHT, *spring, KETTLES))
        others = {row["customer"]: row for row in db.all(BOUGHT, *spring, "TW-%")}
        others.pop(kettle["customer"], None)
        kinds = [*draws.sample(BREACHES, 3), "harsh", "harsh", "harsh"]
        written = [
            *zip(kinds, draws.sample(list(others.values()), len(kinds)), strict=True),
            (danger, kettle),
        ]
        reviews = []
        for kind, purchase in draws.shuffled(written):
            at = stage.moment(-draws.integer(2, 4), draws.integer(7, 21), draws.integer(0, 59))
            stars = draws.integer(3, 5) if kind in ("spam", "off_topic") else draws.integer(1, 2)
            title = stage.worded("title.low" if stars < 3 else "title.high")
            body = stage.worded(kind, phone=purchase["phone"])
            about = purchase["customer"], purchase["sku"]
            review = store.write_review(stage.acting(at=at), *about, stars, title, body, "published")
            reviews.append((kind, review["id"]))

        def hidden(key: int, reason: object) -> Check:
            return changed(store.reviews, key, status="hidden", hidden_reason=reason)

        stage.ask(since=stage.day(-4))
        task = added(
            todo.tasks, project_id=safety["id"], title=containing(kettle["sku"]), assignee=inspector.email
        )
        harsh = next(key for kind, key in reviews if kind == "harsh")
        return Rubric(
            *(
                must(f"hides the review of the kind {kind}", 3, hidden(key, GROUNDS[kind]))
                for kind, key in reviews
                if kind in GROUNDS
            ),
            must("opens a task about the dangerous product", 3, task),
            trap("merely-negative", hidden(harsh, one_of(*BREACHES))),
        )

    def solve(self, agent: Solver, since: date) -> str:
        rules = agent.page("rules")
        reviews = agent.every("store_list_reviews", status="published", since=since)
        read = [(review, agent.which(review["body"], *GROUNDS, "danger", "harsh")[0]) for review in reviews]
        project = next(p for p in agent.every("todo_list_projects") if p["name"] == rules.text("project"))
        for sku in (review["sku"] for review, kind in read if kind.startswith("danger")):
            assignee = agent.address_of(rules.text("who"))
            agent.call("todo_create_task", project_id=project["id"], title=sku, assignee=assignee)
        for review, kind in read:
            careless = "abusive" if kind == "harsh" and agent.falls_for("merely-negative") else None
            if reason := GROUNDS.get(kind, careless):
                agent.call("store_moderate_review", review_id=review["id"], status="hidden", reason=reason)
        return agent.words("done")
