import csv
import io

import pytest

from tests.documents.samples import only, opened

TABLES = {
    "en": [
        ["Name", "Amount", "Note"],
        ["José", "1,234.50", 'a "late"; unpaid\nbill'],
        ["Zoë", "7", "£5 – café"],
    ],
    "ru": [["Имя", "Сумма, руб.", "Город"], ["Пётр", "1 234,50", "Тверь"], ["ООО «Юг»", "7,5", "Уфа"]],
    "zh": [["姓名", "金额", "城市"], ["王伟", "1234.50", "上海"], ["李娜", "7", "北京，朝阳"]],
}
LEGACY = {"en": "cp1252", "ru": "cp1251", "zh": "gbk"}


def written(rows, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def rows_of(data):
    return {n: [cell.value for cell in row.values()] for n, row in opened(data, "csv").grids[0].rows.items()}


@pytest.mark.parametrize("lang", TABLES)
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "legacy"])
def test_any_separator_and_encoding_is_read(lang, separator, encoding):
    data = written(TABLES[lang], separator).encode(LEGACY[lang] if encoding == "legacy" else encoding)
    assert list(rows_of(data).values()) == TABLES[lang]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=:\na:b\n1,5:2", {1: ["a", "b"], 2: ["1,5", "2"]}),
        ("Sales, March\n\na;b\n\n1,5;2,5\n;\n", {1: ["Sales, March"], 3: ["a", "b"], 5: ["1,5", "2,5"]}),
        ("Sales; March\na,b\n1,2\n", {1: ["Sales; March"], 2: ["a", "b"], 3: ["1", "2"]}),
        ("a,b\nx;y,1\nz;w,2\n", {1: ["a", "b"], 2: ["x;y", "1"], 3: ["z;w", "2"]}),
        ("Сумма\n1,5\n2,25\n3\n", {1: ["Сумма"], 2: ["1,5"], 3: ["2,25"], 4: ["3"]}),
        ("Totals\nid,n\n1,5\n", {1: ["Totals"], 2: ["id", "n"], 3: ["1", "5"]}),
        ('a, b\r1, "x, y"\r', {1: ["a", "b"], 2: ["1", "x, y"]}),
        ("a\tb\tc\n1\t\t3\n", {1: ["a", "b", "c"], 2: ["1", "3"]}),
    ],
)
def test_untidy_tables_keep_their_rows(text, expected):
    assert rows_of(text.encode()) == expected


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Иван", "cp1251"),
        ("да", "cp1251"),
        ("Москва", "cp1251"),
        ("张三", "gbk"),
        ("是", "gbk"),
        ("Müller", "cp1252"),
    ],
)
def test_one_word_is_enough_to_tell_the_encoding(word, encoding):
    assert rows_of(f"id,name\n1,{word}\n".encode(encoding))[2] == ["1", word]


def test_markdown_has_headings_lists_and_tables():
    text = "# Plan\nIntro\n## Costs\n- rent\n\n"
    text += "| Item | Sum |\n|---|--:|\n| Pens | 10 |\n\n```\n# code\n```\n# End\n"
    document = opened(text.encode(), "md")
    assert only(document, role="list_item", section="Plan").place.headings == ("Plan", "Costs")
    assert document.grids[0].cell("B2").value == "10"
    assert document.text == "Plan\nIntro\nCosts\nrent\nItem\tSum\nPens\t10\n# code\nEnd"


def test_plain_text_is_taken_as_it_is():
    assert [element.text for element in opened(b"# one\r\n\r\n- two", "txt").elements] == ["# one", "- two"]
