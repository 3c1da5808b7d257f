from datetime import timedelta

import pytest

from deskwork.apps import base_world, helpdesk, people, store
from deskwork.world import ToolError
from deskwork.world.world import World

UNTIDY = {
    "a ticket about another's order, or before it": """
        SELECT 1 FROM helpdesk_tickets t JOIN store_orders o ON o.id = order_id
        WHERE t.customer != o.customer OR created_at < placed_at""",
    "a message before its ticket or after now": """
        SELECT 1 FROM helpdesk_messages JOIN helpdesk_tickets t ON t.id = ticket_id
        WHERE time < created_at OR time > '2026-06-10T08:30:00+00:00'""",
    "a first response that is not the first reply": """
        SELECT 1 FROM helpdesk_tickets t WHERE first_response_at IS NOT
        (SELECT min(time) FROM helpdesk_messages WHERE ticket_id = t.id AND kind = 'reply')""",
    "a refund announced before it was made": """
        SELECT 1 FROM helpdesk_tickets JOIN store_refunds USING (order_id) WHERE solved_at < time""",
    "two tickets about one order": "SELECT 1 FROM helpdesk_tickets GROUP BY order_id HAVING count(*) > 1",
}


def open_ticket(desk, **terms):
    said = {"customer": desk.customer.email, "subject": "Zebra lamp hums", "description": "All night."}
    return {"ticket_id": desk.office.call(desk.agent, "helpdesk_create_ticket", **said | terms)["id"]}


def found(desk, **filters):
    return [row["id"] for row in desk.office.call(desk.agent, "helpdesk_list_tickets", **filters)["items"]]


def test_the_history_agrees_with_the_store_and_is_tidy(office, desk):
    assert [name for name, sql in UNTIDY.items() if office.world.db.first(sql)] == []
    assert found(desk, status="unsolved") and not found(desk, status="unsolved", breached="either")
    assert found(desk, status="closed", breached="first_response") and found(desk, breached="resolution")


def test_the_history_has_the_same_shape_in_every_language():
    sql = "SELECT order_id, status, score FROM helpdesk_tickets LEFT JOIN helpdesk_ratings ON ticket_id = id"
    english, russian, chinese = (World(base_world(lang).state).db.all(sql) for lang in ("en", "ru", "zh"))
    assert english == russian == chinese


def test_a_ticket_is_found_by_words_tags_and_queue(office, desk):
    def waiting():
        return {queue["key"]: queue["unsolved"] for queue in office.call(desk.agent, "helpdesk_list_queues")}

    before, key = waiting(), open_ticket(desk, tags=["Noise", "vip"])
    changes = {"queue": "products", "add_tags": ["lamp"], "remove_tags": ["VIP"]}
    assert office.call(desk.agent, "helpdesk_update_ticket", **key, **changes)["tags"] == ["lamp", "noise"]
    assert found(desk, query="zebra hums") == found(desk, tag="noise", unassigned=True) == [key["ticket_id"]]
    assert waiting() == before | {"products": before["products"] + 1}
    with pytest.raises(ToolError, match="was placed by"):
        open_ticket(desk, order_id=office.ctx.db.first(store.orders.where())["id"])


def test_a_reply_is_mailed_and_meets_the_sla_and_a_note_does_neither(office, desk):
    key = open_ticket(desk, priority="urgent")
    office.call(office.staff("legal")[1], "helpdesk_add_note", **key, body="Secret")
    assert office.call(desk.customer, "mail_search", query="Secret")["total"] == 0
    office.wait(timedelta(hours=4))
    assert found(desk, query="zebra", breached="first_response") == [key["ticket_id"]]
    office.call(desk.agent, "helpdesk_update_ticket", **key, priority="high")
    office.call(desk.agent, "helpdesk_reply", **key, body="Try another bulb.")
    assert desk.last_mail(desk.customer)["body"] == "Try another bulb."
    assert office.changes("agent")[-1].table == "helpdesk_messages"
    office.wait(timedelta(days=3))
    ticket = office.call(desk.agent, "helpdesk_get_ticket", **key)
    assert (ticket["breached"], [m["kind"] for m in ticket["messages"]]) == (
        ["resolution"],
        ["note", "reply"],
    )


def test_a_solved_ticket_can_reopen_and_a_closed_one_cannot(office, desk):
    key = open_ticket(desk)
    with pytest.raises(ToolError, match="Only a solved ticket"):
        office.call(desk.agent, "helpdesk_update_ticket", **key, status="closed")
    office.call(desk.agent, "helpdesk_update_ticket", **key, status="solved")
    helpdesk.customer_writes(office.ctx, key["ticket_id"], "It still hums.")
    assert office.call(desk.agent, "helpdesk_get_ticket", **key)["solved_at"] is None
    solved, closed = (
        office.call(desk.agent, "helpdesk_update_ticket", **key, status=s) for s in ("solved", "closed")
    )
    assert solved["solved_at"] == closed["solved_at"] is not None
    with pytest.raises(ToolError, match="closed for good"):
        office.call(desk.agent, "helpdesk_reply", **key, body="Hello?")


def test_only_support_is_assigned_and_escalation_brings_others_in(office, desk):
    key, colleague = open_ticket(desk, priority="low"), office.staff("support")[2]
    office.call(desk.agent, "helpdesk_assign_ticket", **key, assignee=colleague.email)
    assert "assigned to you" in desk.last_mail(colleague)["subject"]
    with pytest.raises(ToolError, match="not in support"):
        office.call(desk.agent, "helpdesk_assign_ticket", **key, assignee=desk.buyer.email)
    with pytest.raises(ToolError, match="Only support staff"):
        office.call(desk.buyer, "helpdesk_reply", **key, body="Hello")
    ticket = office.call(desk.agent, "helpdesk_escalate_ticket", **key, reason="Batch?", to=desk.buyer.email)
    assert (ticket["priority"], ticket["assignee"]) == ("high", colleague.email)
    assert (
        ticket["resolution_due"].startswith("2026-06-13T09:30")
        and desk.last_mail(desk.buyer)["body"] == "Batch?"
    )
    assert office.call(desk.buyer, "helpdesk_reply", **key, body="Hello")["author"] == desk.buyer.email
    with pytest.raises(ToolError, match="another member of the company's staff"):
        office.call(desk.agent, "helpdesk_escalate_ticket", **key, reason="x", to=desk.customer.email)
    assert office.call(desk.agent, "helpdesk_assign_ticket", **key)["assignee"] is None


def test_merging_closes_the_duplicate_and_keeps_what_was_said(office, desk):
    first, second = open_ticket(desk)["ticket_id"], open_ticket(desk, description="Again!", tags=["angry"])
    office.call(desk.agent, "helpdesk_add_note", **second, body="Rang too")
    for other in (second["ticket_id"], found(desk, status="solved")[0]):
        with pytest.raises(ToolError, match="from the same customer"):
            office.call(desk.agent, "helpdesk_merge_tickets", **second, into_ticket_id=other)
    merged = office.call(desk.agent, "helpdesk_merge_tickets", **second, into_ticket_id=first)
    assert ([m["body"] for m in merged["messages"]], merged["tags"]) == (["Again!", "Rang too"], ["angry"])
    office.wait(timedelta(days=9))
    assert found(desk, query="zebra", breached="either") == [first]
    with pytest.raises(ToolError, match=f"merged into ticket {first}"):
        office.call(desk.agent, "helpdesk_add_note", **second, body="x")


def test_a_canned_reply_is_filled_in_by_id_or_pasted(office, desk):
    order, text = desk.shipped(lamp=1), "{{customer}}: {{ tracking }}"
    key = open_ticket(desk, order_id=order["id"])
    canned = {
        "canned_reply_id": office.call(desk.agent, "helpdesk_create_canned_reply", title="T", body="x")["id"]
    }
    office.call(desk.agent, "helpdesk_update_canned_reply", **canned, body=text)
    bodies = {
        office.call(desk.agent, "helpdesk_reply", **key, **how)["body"] for how in (canned, {"body": text})
    }
    assert bodies == {f"{desk.customer.name}: {order['shipment']['tracking']}"}
    with pytest.raises(ToolError, match="no tracking to fill in"):
        office.call(desk.agent, "helpdesk_reply", **open_ticket(desk), **canned)
    for change, message in (
        ({"body": "{{pet}}"}, "no blank 'pet'"),
        ({"title": "refund SENT"}, "this title"),
    ):
        with pytest.raises(ToolError, match=message):
            office.call(desk.agent, "helpdesk_update_canned_reply", **canned, **change)
    office.call(desk.agent, "helpdesk_delete_canned_reply", **canned)
    assert office.call(desk.agent, "helpdesk_list_canned_replies")["total"] == 8


def test_the_head_changes_a_policy_for_later_tickets_only(office, desk):
    earlier, change = open_ticket(desk), {"priority": "normal", "first_response_hours": 1}
    with pytest.raises(ToolError, match="Only the head of support"):
        office.call(desk.agent, "helpdesk_update_sla_policy", **change)
    office.call(office.staff("support")[0], "helpdesk_update_sla_policy", **change)
    assert change | {"resolution_hours": 120} in office.call(desk.agent, "helpdesk_list_sla_policies")
    due = [
        office.call(desk.agent, "helpdesk_get_ticket", **k)["first_response_due"]
        for k in (earlier, open_ticket(desk))
    ]
    assert [moment[:16] for moment in due] == ["2026-06-11T09:30", "2026-06-10T10:32"]


def test_performance_counts_times_breaches_and_ratings(office, desk):
    office.wait(timedelta(days=1))
    key, _ = open_ticket(desk, priority="urgent"), open_ticket(desk)
    office.call(desk.agent, "helpdesk_assign_ticket", **key, assignee=desk.agent.email)
    office.wait(timedelta(hours=5, minutes=-3))
    office.call(desk.agent, "helpdesk_reply", **key, body="Done")
    office.wait(timedelta(minutes=29))
    office.call(desk.agent, "helpdesk_update_ticket", **key, status="solved")
    office.ctx.db.insert(
        helpdesk.ratings, **key, assignee=desk.agent.email, score=2, comment="Slow", time=office.ctx.now
    )
    mine, nobodys = office.call(
        desk.agent, "helpdesk_get_performance", group_by="assignee", since="2026-06-11"
    )
    assert (
        list(mine.values()) == [desk.agent.email, 1, 1, 1, 0, 5, 5.5, 1, 2]
        and nobodys["group"] == "unassigned"
    )
    rated = office.call(desk.agent, "helpdesk_list_ratings", assignee=desk.agent.email, max_score=2)
    assert rated["items"][0]["comment"] == "Slow"


def test_outsiders_may_do_nothing_and_other_departments_little(office, desk):
    known = open_ticket(desk) | {"customer": desk.customer.email, "priority": "low"}
    for tool in helpdesk.app.tools:
        arguments = {name: known.get(name, 1) for name in tool.parameters.get("required", [])}
        with pytest.raises(ToolError, match="Only the company's staff"):
            office.call(people.outsiders(office.ctx)[0], tool.name, **arguments)
        if tool.writes and tool.name not in ("helpdesk_create_ticket", "helpdesk_add_note"):
            with pytest.raises(ToolError, match=r"Only .*support"):
                office.call(desk.marketer, tool.name, **arguments)
