"""Functions that a solution sends to `agent.run`. One run costs much less than many calls of the tools."""

from typing import Any


def print_deck(path: str) -> None:
    """As JSON: each slide's `title`, `layout`, `hidden`, `points`, table `rows`, other `texts`, `notes`."""
    import json

    import pptx

    def seen(slide: Any) -> dict[str, Any]:
        bodies = [s for s in slide.placeholders if s.placeholder_format.idx == 1 and s.has_text_frame]
        tables = [shape.table for shape in slide.shapes if getattr(shape, "has_table", False)]
        return {
            "title": slide.shapes.title.text,
            "layout": slide.slide_layout.name,
            "hidden": slide.element.get("show") == "0",
            "points": [line.text for body in bodies for line in body.text_frame.paragraphs],
            "rows": [[cell.text for cell in row.cells] for table in tables for row in table.rows],
            "texts": {s.text: s.shape_id for s in slide.shapes if s.has_text_frame and not s.is_placeholder},
            "notes": slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else "",
        }

    print(json.dumps([seen(slide) for slide in pptx.Presentation(path).slides]))


def edit_deck(path: str, edits: list[list[Any]]) -> None:  # noqa: C901 (it is sent alone, so it has no helpers)
    """Each edit is a slide's number before any edit, and then one of the cases below. Points count from 0.

    An edit of something that the slide lacks does nothing, so that a careless solution can miss.
    """
    import copy

    import pptx
    from pptx.chart.data import CategoryChartData

    deck: Any = pptx.Presentation(path)
    slides, entries = list(deck.slides), list(deck.slides._sldIdLst)

    def write(line: Any, text: str) -> None:
        first, *others = line.r_lst
        first.text = text
        for run in others:
            line.remove(run)

    def plot(chart: Any, category: str, value: float) -> None:
        data_class: Any = CategoryChartData
        data, (series,) = data_class(), chart.plots[0].series
        values = dict(zip(chart.plots[0].categories, series.values, strict=True)) | {category: value}
        data.categories = list(values)
        data.add_series(series.name, values.values())
        chart.replace_data(data)

    for number, *edit in edits:
        slide = slides[number - 1]
        points = slide.element.xpath("//p:sp[.//p:ph/@idx='1']//a:p")
        rows = {row.tc_lst[0].text: row for row in slide.element.xpath("//a:tr")}
        match edit:
            case ["title", text]:
                write(slide.shapes.title.text_frame.paragraphs[0]._p, text)
            case ["footer", text]:
                for line in slide.element.xpath("//p:sp[.//p:ph/@type='ftr']//a:p"):
                    write(line, text)
            case ["point", index, text] if index < len(points):
                write(points[index], text)
            case ["add", index, text] if points:
                write(new := copy.deepcopy(points[0]), text)
                points[0].getparent().insert(points[0].getparent().index(points[0]) + index, new)
            case ["drop", index] if index < len(points):
                points[index].getparent().remove(points[index])
            case ["lead", index] if 0 < index < len(points):
                points[0].addprevious(points[index])
            case ["bold", index] if index < len(points):
                for run in points[index].r_lst:
                    run.get_or_add_rPr().set("b", "1")
            case ["number"]:
                for look in (line.get_or_add_pPr() for line in points):
                    look.append(look.makeelement(look.tag.replace("pPr", "buAutoNum"), type="arabicPeriod"))
            case ["notes", text]:
                slide.notes_slide.notes_text_frame.text = text
            case ["cell", row, column, text] if row in rows:
                write(rows[row].tc_lst[column].txBody.p_lst[0], text)
            case ["drop row", row] if row in rows:
                rows[row].getparent().remove(rows[row])
            case ["plot", category, value]:
                for frame in (shape for shape in slide.shapes if shape.has_chart):
                    plot(frame.chart, category, value)
            case ["fill", text, colour]:
                for fill in slide.element.xpath(f"//p:sp[.//a:t='{text}']/p:spPr/a:solidFill/a:srgbClr"):
                    fill.set("val", colour)
            case ["hide"]:
                slide.element.set("show", "0")
            case ["follow", other]:
                entries[other - 1].addnext(entries[number - 1])
            case ["delete"]:
                deck.slides._sldIdLst.remove(entries[number - 1])
                deck.part.drop_rel(entries[number - 1].rId)
    deck.save(path)
