"""One of every builder, using every feature, in each language. Run it with a folder to look at them."""

import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

from deskwork.documents import build as b
from deskwork.language.codes import LANGS

WORDS = {
    "en": (
        "Quarterly sales review|Northgate Supplies Ltd|Summary|Results by region|Next steps|Region|Orders|"
        "Revenue|North|South|Midlands|Total|Plan|Actual|Request|Approve|Pay|Anna Reed|£|Excludes VAT.|"
        "Revenue rose for a third quarter, led by repeat orders in the North. "
        "Delivery costs fell after we moved to one carrier."
    ),
    "ru": (
        "Обзор продаж за квартал|ООО «Северные ворота»|Главное|Итоги по регионам|Что дальше|Регион|Заказы|"
        "Выручка|Север|Юг|Поволжье|Итого|План|Факт|Заявка|Согласие|Оплата|Анна Орлова|₽|Без учёта НДС.|"
        "Выручка растёт третий квартал подряд благодаря повторным заказам. "
        "Доставка подешевела после перехода к одному перевозчику."
    ),
    "zh": (
        "季度销售回顾|北门办公用品有限公司|概要|各地区业绩|下一步工作|地区|订单|"
        "收入|华北|华南|西部|合计|计划|实际|申请|审批|付款|李娜|¥|不含增值税。|"
        "收入连续第三个季度增长，主要来自华北地区的复购订单。"
        "改用单一承运商后，配送成本下降了 12.5%，预计 2026 年全年可节省更多。"
    ),
}


def samples(lang):
    title, firm, summary, results, steps, region, orders, revenue, *rest = WORDS[lang].split("|")
    north, south, west, total, plan, actual, ask, approve, pay, anna, sign, note, prose = rest
    house = {"lang": lang, "theme": b.THEMES[LANGS.index(lang)], "author": anna}
    places, header = [north, south, west], [region, orders, revenue]
    series = [b.Series(plan, [1200, 950, 700]), b.Series(actual, [1420, 880, Decimal("760.5")])]
    charts = {kind: b.Chart(kind, revenue, places, series) for kind in ("column", "bar", "line")}
    charts["pie"] = b.Chart("pie", revenue, places, series[:1])
    rows = [[place, str(40 + 7 * n), f"{sign}{1420 - 300 * n}"] for n, place in enumerate(places)]
    table = b.Table(header, [*rows, [total, "141", f"{sign}3360"]], caption=results, total=True)
    bullets = b.Bullets([prose, b.Bullets([north, south]), (b.Run(f"{plan}: ", bold=True), note)])
    bought = [(f"{orders} × 2", "24.00"), (prose[:50], "6.50"), "---"]
    paid = (b.Run(total, bold=True), b.Run(f"30.50 {sign}", bold=True))
    receipt = b.Scan([b.Run(firm, bold=True, size=14), "15.06.2026 12:41", "---", *bought, paid, "", note])
    marked = (
        b.Commented(plan, note, anna),
        " ",
        b.Tracked("10", "12", anna),
        " ",
        b.Run(actual, italic=True),
    )
    blocks = [
        b.Title(title, firm, details=[anna, "15.06.2026"], cover=True),
        b.Contents(),
        b.Heading(summary),
        b.Paragraph((prose, b.Footnote(note), " ", b.Run(firm, link="https://example.com/?a=1&b=2"))),
        bullets,
        b.Heading(results, 2),
        table,
        b.Paragraph(marked),
        charts["column"],
        b.PageBreak(),
        b.Heading(steps),
        b.Bullets([ask, approve, pay], numbered=True),
        b.Figure(charts["line"], revenue),
        b.Table(header, rows * 8),
    ]
    edges = {"header": firm, "footer": (b.PAGE, " / ", b.PAGES)}
    shapes = [
        b.Shape(ask, (90, 230, 180, 80), kind="oval"),
        b.Shape(approve, (370, 205, 220, 130), kind="diamond", fill="E8B93C"),
        b.Shape(pay, (690, 230, 180, 80)),
    ]
    slides = [
        b.TitleSlide(title, firm),
        b.Slide(summary, [bullets, charts["column"]], notes=prose),
        b.Slide(results, [table]),
        b.TitleSlide(steps, section=True),
        b.Slide(steps, shapes=shapes, connectors=[b.Connector(0, 1), b.Connector(1, 2)]),
        b.Slide(orders, [charts["pie"], b.Figure(receipt, pay)]),
    ]
    sheet = b.Sheet(
        orders,
        [region, pay, b.Column(orders, total=True), plan, b.Column(revenue, format="#,##0.00", total=True)],
        [
            [
                b.Cell(place, comment=note),
                date(2026, 6, n),
                40 + n,
                Decimal("12.50"),
                b.Formula("=C{row}*D{row}"),
            ]
            for n, place in enumerate(places, 1)
        ],
        title=title,
        subtitle=firm,
        notes=[note],
        charts=[b.SheetChart("column", revenue, region, [revenue])],
    )
    return {
        "report.docx": b.Report(blocks, **house, **edges),
        "print.pdf": b.Pdf(blocks, **house, **edges),
        "deck.pptx": b.Deck(slides, footer=firm, **house),
        "book.xlsx": b.Workbook([sheet], **house),
        "table.csv": b.Csv(header, rows),
        "receipt.png": receipt,
        "note.png": b.Scan([b.Run(steps, bold=True), prose, "", ("15.06", anna)], paper="note", seed=1),
        **{f"{kind}.png": chart for kind, chart in charts.items()},
    }


if __name__ == "__main__":
    for lang in sys.argv[2:] or LANGS:
        for name, builder in samples(lang).items():
            Path(sys.argv[1], f"{lang}-{name}").write_bytes(builder.render())
