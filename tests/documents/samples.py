"""Small files that use many features, made the way agents make them."""

import io
import zipfile
from datetime import date

import docx
import openpyxl
import pptx
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.formatting.rule import CellIsRule, ColorScaleRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from PIL import Image, ImageDraw
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor as SlideColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from deskwork.documents import Selector, read

TODAY = date(2025, 3, 10)


def saved(file):
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def opened(file, suffix, **options):
    return read(file if isinstance(file, bytes) else saved(file), f"sample.{suffix}", today=TODAY, **options)


def only(document, **conditions):
    (element,) = Selector(**conditions).select(document)
    return element


def repacked(data, parts):
    """The package with some parts replaced, by bytes or by a function of the old bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name in dict.fromkeys([*old.namelist(), *parts]):
            content = parts[name] if name in parts else old.read(name)
            new.writestr(name, content(old.read(name)) if callable(content) else content)
    return stream.getvalue()


def edited(data, part, old, new):
    def replace(content):
        assert old.encode() in content
        return content.replace(old.encode(), new.encode(), 1)

    return repacked(data, {part: replace})


def picture(color="navy", encoding="PNG"):
    image, stream = Image.new("RGB", (80, 40), "white"), io.BytesIO()
    ImageDraw.Draw(image).ellipse((5, 5, 50, 35), fill=color)
    image.save(stream, encoding)
    return io.BytesIO(stream.getvalue())


def append_xml(paragraph, markup):
    paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w', 'r')}>{markup}</w:p>"))


def field(code, result):
    steps = (
        '<w:fldChar w:fldCharType="begin"/>',
        f'<w:instrText xml:space="preserve"> {code} </w:instrText>',
        '<w:fldChar w:fldCharType="separate"/>',
        f"<w:t>{result}</w:t>",
        '<w:fldChar w:fldCharType="end"/>',
    )
    return "".join(f"<w:r>{step}</w:r>" for step in steps)


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Sales"
    sheet.append(["Region", "Qty", "Price", "Total", "Day"])
    for row, (region, quantity, price) in enumerate([("North", 2, 1.5), ("Юг", 4, 2.25), ("华东", 6, 3)], 2):
        sheet.append([region, quantity, price, f"=B{row}*C{row}", date(2025, 1, row)])
        sheet.cell(row, 4).number_format = '#,##0.00 "₽"'
    for cell in sheet[1]:
        cell.font, cell.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="1F4E79")
        cell.border, cell.alignment = Border(bottom=Side("thin")), Alignment(horizontal="center")
    sheet.add_table(Table(displayName="Orders", ref="A1:E4"))
    sheet["A2"].comment = Comment("Check this", "Ann")
    sheet.column_dimensions["A"].width, sheet.freeze_panes = 20, "A2"
    sheet.conditional_formatting.add("B2:B4", CellIsRule("greaterThan", ["3"], font=Font(color="FF0000")))
    sheet.conditional_formatting.add(
        "C2:C4", ColorScaleRule("min", None, "FFFFFF", end_type="max", end_color="00AA00")
    )
    sheet.add_data_validation(DataValidation("list", '"North,South"', sqref="A2:A4"))
    chart = BarChart()
    chart.title, chart.y_axis.title = "Totals", "Roubles"
    chart.add_data(Reference(sheet, 4, 1, 4, 4), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 4))
    sheet.add_chart(chart, "G2")
    summary = book.create_sheet("Sum up")
    summary.append(["Summary"])
    summary.merge_cells("A1:C1")
    summary.append(["=SUM(Orders[Total])", "=A2*Rate", 0.2, True, "Site"])
    summary["C2"].number_format, summary["E2"].hyperlink = "0%", "https://example.com/"
    summary.add_image(SheetImage(picture()), "B5")
    summary.oddFooter.center.text, summary.print_area = "Page &P", "A1:E9"
    book.defined_names["Rate"] = DefinedName("Rate", attr_text="'Sum up'!$C$2")
    return book


def report():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Northwind"
    append_xml(document.sections[0].footer.paragraphs[0], field("PAGE", ""))
    document.add_heading("Annual report", 0)
    document.add_heading("Results", 1)
    paragraph = document.add_paragraph("Revenue grew by ")
    paragraph.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    figure = paragraph.add_run("12%")
    figure.bold, figure.font.size, figure.font.color.rgb = True, Pt(13), RGBColor(0xC0, 0, 0)
    document.add_comment(figure, "Is this final?", author="Ann")
    append_xml(
        document.add_paragraph("Pay within "),
        '<w:del w:id="1" w:author="Bo"><w:r><w:delText>30</w:delText></w:r></w:del>'
        '<w:ins w:id="2" w:author="Bo"><w:r><w:t>45</w:t></w:r></w:ins>',
    )
    append_xml(document.add_paragraph(), field('HYPERLINK "https://example.com/"', "Our site"))
    for step in ("Планировать", "执行"):
        document.add_paragraph(step, "List Number")
    document.add_paragraph("A point", "List Bullet")
    table = document.add_table(3, 3, "Light Grid Accent 1")
    for index, text in enumerate(["Item", "Q1", "Q2", "Pens", "10", "20", "Total", "", "30"]):
        table.cell(*divmod(index, 3)).text = text
    table.cell(2, 0).merge(table.cell(2, 1))
    document.add_picture(picture(), width=Pt(160))
    append_xml(document.add_paragraph("Figure ", "Caption"), field(r"SEQ Figure \* ARABIC", "1"))
    document.add_page_break()
    document.add_paragraph("Signed in Riga.")
    section = document.add_section()
    section.orientation, section.page_width, section.page_height = WD_ORIENT.LANDSCAPE, Pt(792), Pt(612)
    document.add_heading("Outlook", 1)
    document.add_paragraph("Steady.")
    return document


def deck():
    slides = (presentation := pptx.Presentation()).slides
    cover, points, diagram, figures = (slides.add_slide(presentation.slide_layouts[n]) for n in (0, 1, 5, 5))
    for slide, title in zip(slides, ("Review", "Agenda", "Process", "Figures"), strict=True):
        slide.shapes.title.text = title
    cover.placeholders[1].text = "Spring 2025"
    cover.notes_slide.notes_text_frame.text = "Welcome everyone"
    points.placeholders[1].text = "Sales\nCosts"
    points.placeholders[1].text_frame.paragraphs[1].level = 1
    points.placeholders[1].text_frame.paragraphs[0].runs[0].hyperlink.address = "https://example.com/"
    start, end = (
        diagram.shapes.add_shape(MSO_SHAPE.ROUNDED_RECTANGLE, Pt(x), Pt(200), Pt(100), Pt(50))
        for x in (50, 300)
    )
    start.text, end.text = "Order", "Ship"
    start.fill.solid()
    start.fill.fore_color.rgb = SlideColor(0x1F, 0x4E, 0x79)
    end.click_action.target_slide = figures
    arrow = diagram.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, 0, 0, 0, 0)
    arrow.begin_connect(start, 3)
    arrow.end_connect(end, 1)
    group = diagram.shapes.add_group_shape()
    group.shapes.add_picture(picture(), Pt(100), Pt(300), Pt(80), Pt(40))
    group.shapes.add_textbox(Pt(200), Pt(300), Pt(100), Pt(40)).text_frame.text = "Logo"
    table = figures.shapes.add_table(2, 2, Pt(30), Pt(150), Pt(200), Pt(80)).table
    table.cell(0, 0).merge(table.cell(0, 1))
    table.cell(0, 0).text, table.cell(1, 0).text, table.cell(1, 1).text = "Units", "Pens", "10"
    data = CategoryChartData()
    data.categories = ["Q1", "Q2"]
    data.add_series("Sales", (10, 20.5))
    chart = figures.shapes.add_chart(
        XL_CHART_TYPE.COLUMN_CLUSTERED, Pt(300), Pt(150), Pt(380), Pt(300), data
    ).chart
    chart.chart_title.text_frame.text = "By quarter"
    chart.plots[0].has_data_labels = True
    return presentation


def statement(total="1,250.00", **options):
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(600, 800), **options)
    canvas.setFont("Helvetica-Bold", 18)
    canvas.setFillColorRGB(1, 0, 0)
    canvas.drawString(72, 720, "Statement")
    canvas.line(72, 700, 528, 700)
    canvas.drawImage(ImageReader(picture()), 400, 740, 80, 40)
    canvas.linkRect("", "total", (72, 715, 160, 735))
    canvas.acroForm.textfield(name="payer", value="Ann Lee", x=72, y=600)
    canvas.showPage()
    canvas.bookmarkPage("total")
    canvas.addOutlineEntry("The total", "total")
    canvas.drawString(72, 720, f"Total {total}")
    unseen = canvas.beginText(72, 600)
    unseen.setTextRenderMode(3)
    unseen.textLine("Secret")
    canvas.drawText(unseen)
    canvas.save()
    return stream.getvalue()
