"""Tasks with no Python."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import deskwork
from deskwork.audit.alterations import alterations
from deskwork.audit.subject import Subject
from deskwork.config.errors import DeskworkError
from deskwork.documents import build
from tests.packs.making import HEAD, command, declared, faults, write

ANSWERS = '[[checks]]\nname = "answers"\nanswer = 42\n'
DRAFT = Path("drafted/tasks/drafted/task.toml")
CHECK = '[[checks]]\nname = "it"\n'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("reqest = 1\n" + ANSWERS, "reqest is not a setting. Did you mean request"),
        (ANSWERS + CHECK + "fiel = 'a.csv'", r"checks\[2\].fiel is not a setting. Did you mean file"),
        (CHECK + "file = 'a.csv'\ntable.kye = 'A'", r"checks\[1\].table.kye .* Did you mean key"),
        (CHECK + "added = 'todo_task'", r"checks\[1\] \(it\): .* Did you mean todo_tasks"),
        (CHECK + "added = 'todo_tasks'\nvalues.titel = 'A'", "Did you mean title"),
        (CHECK + "file = 'a.docx'\nselect.rol = 'heading'", "Did you mean role"),
        (CHECK + "file = 'a.docx'\nsays = { contains = 'A' }", "Did you mean containing"),
        (CHECK + "says = 5", "`says` needs `file` or `mailed` or `told`"),
        (CHECK + "file = 'a.docx'\nflawed = true", 'need kind = "never"'),
        (CHECK, "It checks nothing"),
        (CHECK + "mailed = 'usr'", "Did you mean user"),
        ("apps = ['maill']\n" + ANSWERS, "apps: .* Did you mean mail"),
        ("user = 'finanse'\n" + ANSWERS, "user: .* Did you mean finance"),
        ("people.ann = { name = 'Ann' }\n" + ANSWERS, "people.ann: Give `colleague`"),
        (
            "records = [{ tool = 'todo_creat_task' }]\n" + ANSWERS,
            r"records\[1\]: .* Did you mean todo_create_task",
        ),
        (
            "records = [{ tool = 'todo_create_task', rows = [{ title = 'A', deu = 1 }] }]\n" + ANSWERS,
            r"records\[1\].rows\[1\]: .* Did you mean due",
        ),
        ("records = [{ tool = 'todo_create_task', csv = 'no.csv' }]\n" + ANSWERS, "no.csv cannot be read"),
        ("user = “finance”\n" + ANSWERS, "line 4.*straight quotes"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_valid_one(text, said):
    with pytest.raises(DeskworkError, match=rf"task\.toml.*{said}"):
        deskwork.Episode(declared(HEAD + text))


@pytest.mark.parametrize(
    ("language", "saved"),
    [
        ("en", b'title,due,labels\n"Pay, then file",2026-06-15,"tax, rent"\n'),
        (
            "en",
            "\ufeffMine\r\n\r\nTitle;Due ;Labels\r\nPay, then file;15/06/2026;tax, rent\r\n;;\r\n".encode(),
        ),
        ("ru", "title\tdue\tlabels\r\nPay, then file\t15.06.2026\ttax; rent\r\n".encode("utf-16")),
        ("zh", 'title,due,labels\r\n"Pay, then file",2026年6月15日,"tax,rent"\r\n'.encode("gbk")),
    ],
)
def test_records_are_read_however_windows_and_spreadsheets_save_them(language, saved):
    records = "[[records]]\ntool = 'todo_create_task'\ncsv = 't.csv'\n"
    text = f"{HEAD}language = '{language}'\napps = ['todo']\n{records}"
    as_notepad_saves = (text + ANSWERS).replace("\n", "\r\n").encode("utf-8-sig")
    with deskwork.Episode(declared(as_notepad_saves, {"t.csv": saved, "inputs/.DS_Store": ""})) as episode:
        (found,) = episode.call("todo_search", query='"Pay, then file"')["items"]
        assert (found["due"], sorted(found["labels"])) == ("2026-06-15", ["rent", "tax"])
        assert not list(episode.workspace.iterdir())


def test_an_outsider_can_write_and_be_answered():
    text = f"""{HEAD}apps = ["mail"]
people.client = {{ name = "Ann Lee", email = "ann@client.example" }}
free."mail_messages.subject" = "Any."
free."mail_messages.body" = "Any."

[[records]]
tool = "mail_send"
by = "client"
rows = [{{ to = ["{{user.email}}"], subject = "When?", body = "Dear {{user.given}}, fill in {{blank}}." }}]

[[checks]]
name = "gives the day"
mailed = "client"
says = 2026-06-19
"""
    mail = "{ to = ['{client.email}'], subject = 'A', body = 'On 19 June.' }"
    reference = f"[[calls]]\ntool = 'mail_send'\narguments = {mail}"
    task = declared(text, {"reference.toml": reference})
    with deskwork.Episode(task) as episode:
        (mail,) = episode.call("mail_search", sender="ann@client.example")["items"]
        assert mail["preview"] == f"Dear {task.plan.setting.cast[0].given}, fill in {{blank}}."
    assert faults(task) == []


def sheet(name, header, rows):
    return build.Sheet(name, header, rows)


ORDERS = sheet(
    "Orders", ["Order", "Units", "Price"], [["A-1", 3, 5], ["A-2", 4, Decimal("2.5")], ["A-3", 9, 1]]
)
PRICED = sheet("Orders", ORDERS.header, [["A-1", 3, 6], ["A-2", 4, Decimal("2.75")], ["A-3", 9, 1]])
DUE = sheet(
    "Due", ["Who", "On", "Share"], [["Acme", date(2026, 7, 1), 1 / 3], ["Bolt", date(2026, 8, 3), 0.5]]
)
LETTER = [
    build.Heading("Terms"),
    "Payment is due in 30 days.",
    "We deliver on Mondays.",
    "Old stock is sold as seen.",
]
MEMO = [build.Heading("Costs"), "We spent £1,250.50.", build.Heading("Plan"), "We move on 3 July 2026."]
CHART = build.Chart("column", "Sales", ["May", "June"], [build.Series("Net", [10, 25])])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("due.xlsx", None, build.Workbook([DUE])),
        ("orders.xlsx", build.Workbook([ORDERS]), build.Workbook([PRICED, DUE])),
        ("memo.docx", None, build.Report(MEMO)),
        (
            "terms.docx",
            build.Report(LETTER),
            build.Report([LETTER[0], "Payment is due in 45 days.", LETTER[2]]),
        ),
        (
            "sales.pptx",
            None,
            build.Deck([build.Slide("Sales", [build.Bullets(["We sold 35 units."]), CHART])]),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_drafted_checks_pass_the_audit(name, before, after):
    write({"in/notes.txt": "Notes.", f"out/{name}": after.render(), "out/~$lock.docx": ""})
    write({f"in/{name}": before.render()} if before else {})
    command("new", "task", "drafted", "--from", "in", "out")
    assert faults(with_a_request()) == [], DRAFT.read_text()


def with_a_request():
    with pytest.raises(DeskworkError, match="request is empty"):
        deskwork.list_tasks("pack:drafted")
    DRAFT.write_text(DRAFT.read_text().replace('request = ""', 'request = "Do it."'))
    return deskwork.list_tasks("pack:drafted")[0]


def passes(task, name, content):
    with deskwork.Episode(task) as episode:
        (episode.workspace / name).write_bytes(content.render())
        return episode.grade("Done.").passed


def test_a_drafted_table_takes_its_labels_as_a_person_would():
    def book(firm, total):
        return build.Workbook([sheet("Due", ["Who", "Sum"], [[firm, 5], ["Bolt", 7], [total, 12]])])

    write({"in/notes.txt": "Notes.", "out/due.xlsx": book("Acme Ltd", "Total").render()})
    command("new", "task", "drafted", "--from", "in", "out")
    task, labels = with_a_request(), [("ACME Ltd.", "TOTAL:"), ("Acme Ltd", "Grand Total"), ("Acme", "Total")]
    assert [passes(task, "due.xlsx", book(*each)) for each in labels] == [True, True, False]
    assert "# Pins the headings" in DRAFT.read_text()


def terms(days, charge):
    return build.Report([build.Heading("Terms"), f"We pay in {days} days.", f"Delay costs {charge} a day."])


def test_a_drafted_edit_takes_a_figure_however_it_is_written_but_only_in_its_place():
    write({"in/terms.docx": terms(30, "£25").render(), "out/terms.docx": terms(45, "£40").render()})
    command("new", "task", "drafted", "--from", "in", "out")
    task, edits = with_a_request(), [(45, "£40.00"), (40, "£45"), (45, "$40"), (45, "£25")]
    assert [passes(task, "terms.docx", terms(*edit)) for edit in edits] == [True, False, False, False]


def test_the_audit_finds_a_check_that_lets_two_figures_swap():
    files = {"inputs/a.docx": terms(30, "£25").render(), "expected/a.docx": terms(45, "£40").render()}
    subject = Subject(declared(f"{HEAD}{CHECK}file = 'a.docx'\nsays = [45, 40]", files))
    (swap,) = (attempt for attempt in alterations(subject) if "swapped" in attempt.what)
    assert subject.task.grade(swap.make()).passed and "own paragraph" in swap.remedy


def test_a_text_that_is_a_sum_is_money_in_its_own_currency():
    task = declared(f"{HEAD}{CHECK}answer = '$1,200'")
    for answer, is_right in [("It is 1200.00 USD.", True), ("It is £1,200.", False)]:
        with deskwork.Episode(task) as episode:
            assert episode.grade(answer).passed == is_right


def test_a_misspelt_blank_in_the_request_is_refused():
    with pytest.raises(DeskworkError, match=r"request: \{usr\} .* Did you mean user"):
        deskwork.Episode(declared(HEAD.replace("it", "{{users}} for {usr}") + ANSWERS))


def test_a_file_beside_the_task_is_planted_and_is_no_input():
    records = """apps = ["drive", "mail", "todo"]
records = [
    { tool = "drive_upload", rows = [{ path = "okapi.txt" }] },
    { tool = "mail_send", rows = [
        { to = ["{user.email}"], subject = "Okapi", body = "Here.", attachments = ["okapi.txt"] },
    ] },
    { tool = "todo_create_task", csv = "t.csv" },
]
"""
    files = {"okapi.txt": "Hay.", "t.csv": "Title,Due,Priority\nOkapi,6/3/2026,High\nElk,6/25/2026,low\n"}
    with deskwork.Episode(declared(HEAD + records + ANSWERS, files)) as episode:
        assert "okapi.txt" in str(episode.call("drive_search", query="okapi"))
        (mail, *_) = episode.call("mail_search", query="Okapi")["items"]
        assert "okapi.txt" in str(episode.call("mail_read", mail_id=mail["id"]))
        (todo,) = episode.call("todo_search", query="Okapi")["items"]
        assert (todo["due"], todo["priority"]) == ("2026-06-03", "high")
        assert not list(episode.workspace.iterdir())


def test_a_broken_task_is_reported_and_blocks_no_other():
    declared(HEAD + ANSWERS)
    write({"acme/tasks/two/task.toml": "", "acme/scenarios/no_card.py": "class A(Scenario): ..."})
    assert len(deskwork.list_tasks("pack:acme", only="one")) == 1
    for name, said in [("two", "request is missing. Also missing: minutes"), ("no-card", "no_card.toml")]:
        with pytest.raises(DeskworkError, match=said):
            deskwork.list_tasks("pack:acme", only=name)
