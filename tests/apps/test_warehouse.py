import csv
import re
from datetime import timedelta

import pytest

from deskwork.apps import people, store, warehouse
from deskwork.apps.warehouse import budget
from deskwork.world import ToolError

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
LONG = "printf('%.*c', 90000, 'x')"


def ask(office, sql, **options):
    return office.call(office.staff("legal")[1], "warehouse_query", sql=sql, **options)


def row(office, sql):
    (only,) = ask(office, sql)["rows"]
    return only


def export(office, sql, path="out/rows.csv"):
    return office.call(office.staff("legal")[1], "warehouse_export_csv", sql=sql, path=path)


def test_every_table_is_described_and_no_sum_is_left_in_minor_units(office):
    user = office.staff()[0]
    for table in office.call(user, "warehouse_list_tables"):
        described = office.call(user, "warehouse_describe_table", table=table["name"])
        found = ask(office, f"SELECT * FROM {table['name']} LIMIT 3")
        assert (found["columns"], found["rows"]) == (table["columns"], described["sample"])
        for column in described["columns"]:
            if re.search("(price|cost|amount|total|discount|salary|budget|revenue|fee)$", column["name"]):
                assert column["type"] == "money", (table["name"], column["name"])
    columns = office.call(user, "warehouse_describe_table", table="Store_Orders")["columns"]
    assert columns[1]["references"] == "store_customers" and "cancelled" in columns[4]["note"]
    with pytest.raises(ToolError, match="Did you mean store_orders"):
        office.call(user, "warehouse_describe_table", table="store_order")


@pytest.mark.parametrize("office", ["en", "zh"], indirect=True)
def test_sums_and_local_days_agree_with_the_store(office):
    summary = office.call(
        office.staff()[0], "store_get_sales_summary", group_by="day", since="2026-05-01", until="2026-05-20"
    )
    found = ask(
        office,
        """SELECT date(placed_at), round(sum(quantity * unit_price - l.discount), 2)
        FROM store_orders JOIN store_order_lines l ON order_id = id
        WHERE status != 'cancelled' AND date(placed_at) BETWEEN '2026-05-01' AND '2026-05-20'
        GROUP BY 1; -- May""",
    )
    assert found["rows"] == [[day["group"], day["revenue"]] for day in summary["items"]]


def test_a_subquery_for_each_row_stays_within_the_limit(office):
    each = "SELECT sum(quantity) FROM store_order_lines WHERE order_id = id"
    assert row(office, f"SELECT sum(({each})) FROM store_orders") == row(
        office, "SELECT sum(quantity) FROM store_order_lines"
    )


def test_it_is_live(office):
    sql = (
        "SELECT price, (SELECT max(time) FROM store_price_changes) FROM store_products WHERE sku = 'KT-1110'"
    )
    before = row(office, sql)
    office.call(office.staff("sales")[1], "store_set_price", sku="KT-1110", price=12.5)
    assert before != row(office, sql) == [12.5, "2026-06-10 09:30:00"]


def test_it_shows_staff_but_no_pay_homes_or_private_people(office):
    assert row(office, "SELECT count(*) FROM staff NATURAL JOIN staff_hires") == [len(office.staff())]
    for column in ("salary", "grade", "leaving_reason", "street", "birthday"):
        with pytest.raises(ToolError, match="no such column"):
            ask(office, f"SELECT {column} FROM staff NATURAL JOIN staff_hires")
    for tool in warehouse.app.tools:
        arguments = dict.fromkeys(tool.parameters.get("required", []), "staff")
        with pytest.raises(ToolError, match="Only the company's staff"):
            office.call(people.outsiders(office.ctx)[0], tool.name, **arguments)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT * FROM hr_employees", "hr_employees is not a warehouse table"),
        ("SELECT count(*) FROM staff NATURAL JOIN hr_employees", "not a warehouse table"),
        ("SELECT 1 FROM staff JOIN people_directory USING (email)", "not a warehouse table"),
        ("WITH staff AS (SELECT * FROM main.mail_messages) SELECT * FROM staff", "not a warehouse table"),
        ("WITH hr_employees AS (SELECT 1) SELECT * FROM main.hr_employees", "not a warehouse table"),
        ("SELECT * FROM lms_courses NATURAL JOIN lms_submissions", "not a warehouse table"),
        ("SELECT text FROM lms_modules", "no such column"),
        ("SELECT 1 WHERE 'a' IN pay_wallets", "not a warehouse table"),
        ("SELECT * FROM mail_messages_search('rent')", "not a warehouse table"),
        ("SELECT sql FROM sqlite_schema", "not a warehouse table"),
        ("SELECT * FROM pragma_table_info('hr_employees')", "not a warehouse table"),
        ("SELECT count(*) FROM pragma_database_list", "not a warehouse table"),
        ("SELECT * FROM dbstat", "not a warehouse table"),
        ("PRAGMA query_only = OFF", "read-only"),
        ("ATTACH ':memory:' AS other", "read-only"),
        ("VACUUM", "read-only"),
        ("BEGIN", "read-only"),
        ("DELETE FROM staff", "read-only"),
        ("WITH x AS (SELECT 1) UPDATE staff SET name = '' RETURNING name", "read-only"),
        ("CREATE TEMP TABLE x AS SELECT 1", "read-only"),
        ("EXPLAIN SELECT 1", "read-only"),
        ("SELECT 1; SELECT 2", "one SELECT"),
        ("-- nothing", "one SELECT"),
        ("SELECT load_extension('x')", "no function load_extension"),
        ("SELECT randomblob(4)", "no function randomblob"),
        ("SELECT sqlite_version()", "no function sqlite_version"),
        ("SELECT ?", "SQLite refused"),
        ("SELEC 1", "syntax error"),
        ("SELECT 1\0", "NUL"),
        ("SELECT CAST(x'ff' AS TEXT)", "SQLite refused"),
        ("SELECT lower(CAST(x'ff' AS TEXT))", "SQLite refused"),
        ("SELECT strftime()  , timediff(1)", "wrong number of arguments"),
        ("SELECT 'a' LIKE 'a' ESCAPE 'xy'", "its ESCAPE is one"),
        (f"SELECT {LONG} || {LONG}", "larger than the limit"),
        (f"SELECT {LONG}, {LONG}, {LONG}", "One row is over"),
        (f"{COUNTING} SELECT count(*) FROM n", "stopped after 50,000,000 steps"),
        (f"{COUNTING} SELECT count(lower({LONG} || i)) FROM n", "stopped after 50,000,000 steps"),
        ("SELECT " + "(" * 3000 + "1" + ")" * 3000, "SQLite refused|too complex"),
    ],
    ids=lambda value: value[:40].replace("\0", ""),
)
def test_a_query_is_refused(office, sql, message):
    with pytest.raises(ToolError, match=message):
        ask(office, sql)


@pytest.mark.parametrize(("limit", "value"), [("MAX_MEMORY_BYTES", 2**24), ("MAX_CPU_SECONDS", 0)])
def test_few_steps_on_long_texts_are_stopped_too(office, monkeypatch, limit, value):
    monkeypatch.setattr(budget, limit, value)
    with pytest.raises(ToolError, match="too much time or memory"):
        ask(office, f"{COUNTING} SELECT {LONG} || i AS text FROM (SELECT i FROM n LIMIT 2000) ORDER BY text")


def test_a_long_result_says_that_it_was_cut(office):
    assert ask(office, f"{COUNTING} SELECT i FROM n", max_rows=2) == {
        "columns": ["i"], "rows": [[1], [2]], "truncated": True,
    }  # fmt: skip
    assert not ask(office, "VALUES (1), (2)", max_rows=2)["truncated"]
    wide = ask(office, f"{COUNTING} SELECT {LONG} FROM n")
    assert (len(wide["rows"]), wide["truncated"]) == (2, True)
    assert ask(office, "SELECT name FROM staff WHERE false") == {
        "columns": ["name"],
        "rows": [],
        "truncated": False,
    }


def test_the_clock_is_the_companys(office):
    office.wait(timedelta(days=400))
    days = (
        "date('now')", "date()", "date('NOW', 'localtime')", "current_date", "strftime('%F')",
        "date(CAST('now' AS BLOB))", "date('no' || 'w' || char(0, 65))", "date(julianday('now'))",
        "date(unixepoch(), 'unixepoch')", "date('2027-07-16', '-1 day')", "date('subsec')",
    )  # fmt: skip
    assert set(row(office, f"SELECT {', '.join(days)}")) == {"2027-07-15"}
    times = "current_timestamp, time('now', 'utc'), timediff('2027-07-16 09:30', 'now'), date(NULL)"
    assert row(office, f"SELECT {times}") == [
        "2027-07-15 09:30:00",
        "09:30:00",
        "+0000-00-01 00:00:00.000",
        None,
    ]


def test_chance_is_the_same_every_time(office):
    first, second = (ask(office, "SELECT email FROM staff ORDER BY random() LIMIT 5") for _ in range(2))
    assert first == second != ask(office, "SELECT email FROM staff LIMIT 5")


@pytest.mark.parametrize("office", ["ru"], indirect=True)
def test_letter_case_works_on_cyrillic(office):
    assert row(office, "SELECT count(*) FROM store_products WHERE name LIKE '%СКОВОР_ДА%'") == [4]
    cases = r"lower('ЁЖ'), upper('ёж'), 'Да' = 'дА' COLLATE NOCASE, '5x' LIKE '5\%' ESCAPE '\', trim(' я ')"
    assert row(office, f"SELECT {cases}") == ["ёж", "ЁЖ", 1, 0, "я"]


def test_json_and_odd_values_come_out_plain(office):
    sql = "SELECT count(DISTINCT t.id) FROM helpdesk_tickets t, json_each(tags) WHERE value = 'damaged'"
    assert row(office, sql) == [
        office.call(office.staff()[0], "helpdesk_list_tickets", tag="damaged")["total"]
    ]
    assert row(office, "SELECT 0.1 + 0.2, 1e999, x'00ff', NULL") == [0.3, "Inf", "00ff", None]


def test_an_export_has_every_row_and_no_formulas(office):
    customer = office.ctx.db.first(store.customers.where())["email"]
    office.call(office.staff("sales")[1], "store_update_customer", customer=customer, name=' =1+1;"Ж"')
    saved = export(office, """SELECT name AS "@name", -1.5, email FROM store_customers""")
    header, *rows = csv.reader(office.workspace.read(saved["path"]).decode("utf-8-sig").splitlines())
    assert header == ["'@name", "'-1.5", "email"] and len(rows) == saved["rows"] > 2000
    assert ["""' =1+1;"Ж\"""", "-1.5", customer] in rows


@pytest.mark.parametrize(
    ("sql", "path", "message"),
    [
        (f"{COUNTING} SELECT i FROM n", "a.csv", "at most 100,000 rows"),
        (f"{COUNTING} SELECT {LONG} FROM n", "a.csv", "10,000,000 characters"),
        ("SELECT * FROM hr_employees", "a.csv", "not a warehouse table"),
        ("SELECT 1", "../a.csv", "outside the workspace"),
        ("SELECT 1", "a.xlsx", "must end in"),
    ],
)
def test_a_refused_export_saves_nothing(office, sql, path, message):
    with pytest.raises(ToolError, match=message):
        export(office, sql, path)
    assert list(office.workspace.walk()) == []
