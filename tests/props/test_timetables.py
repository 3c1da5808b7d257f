import deskwork
from deskwork.tasks.solver import Performance


def test_a_ticket_may_be_changed_from_one_added_train_to_another():
    (task,) = deskwork.list_tasks("errands/visit-parents/1/en")
    with deskwork.Episode(task, sandbox="none") as episode:

        def call(tool, given):
            if tool != "rail_book" or len(given["passengers"]) > 1:
                return episode.call(tool, **given)
            route = {name: given[name] for name in ("origin", "destination", "day")}
            trains = episode.call("rail_search_trains", **route)["items"]
            other = next(train["train"] for train in trains if train["train"] != given["train"])
            episode.call(tool, **given | {"train": other})
            tickets = episode.call("rail_list_tickets", since=given["day"])["items"]
            mistake = next(ticket for ticket in tickets if ticket["train"] == other)
            return episode.call("rail_change_ticket", ticket_id=mistake["id"], train=given["train"])

        assert episode.grade(Performance(task, call).next_answer()).passed
