"""A Word file is read as it shows on the page."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx
import openpyxl
import pptx
import pytest

from sources.readers import read
from tests.sources.readers.helpers import items, origin, rows, saved, skips, texts, zipped
from tests.sources.readers.test_docx import NAMESPACE, paragraph, word


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def line(*runs, **parts):
    return word(f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in runs)}</w:p>", **parts)


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def sym(name, code):
    return f'<w:r><w:sym w:font="{name}" w:char="{code}"/></w:r>'


def field(data="", instruction="", result=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    shown = f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}' if result else ""
    return (
        f'{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def math(tag, **parts):
    inner = (f"<w:{name}>{xml if xml.startswith('<') else run(xml)}</w:{name}>" for name, xml in parts.items())
    return f"<w:{tag}>{''.join(inner)}</w:{tag}>"


def with_files(body, files):
    relations = "".join(f'<Relationship Id="{path}" Type="x/y" Target="{path}"/>' for path in files)
    members = {
        "word/document.xml": f"<w:document {NAMESPACE}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": f"<Relationships>{relations}</Relationships>",
    }
    return zipped(members | {f"word/{path}": content for path, content in files.items()})


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (["50 ", run("m", font("Symbol")), "g"], "50 µg"),
        (["50 ", run("\uf06d", '<w:rFonts w:cs="Symbol"/>'), "g"], "50 µg"),
        ([sym("Symbol", "F02D"), "20 ", sym("Symbol", "F0B0"), "C"], "−20 °C"),
        (["score ", sym("Symbol", "F03C"), " 7"], "score < 7"),
        (["TNF-", sym("Symbol", "0061")], "TNF-α"),
        (["age ", run("³", font("Symbol")), " 65"], "age ≥ 65"),
        (["50 ", field(instruction=r' SYMBOL 109 \f "Symbol" \s 12'), "g"], "50 µg"),
        (["Approved: ", run("ü", font("Wingdings"))], "Approved: yes"),
        (["Approved: ", run("O", font("Wingdings 2"))], "Approved: no"),
        ([sym("Wingdings", "F06F"), " It is insured."], "Not ticked: It is insured."),
        (["Thanks ", run("J", font("Wingdings"))], "Thanks ☺"),
    ],
)
def test_a_sign_in_a_symbol_font_is_read_as_it_is_shown(runs, expected):
    document = line(*runs)
    assert (texts(document), document.holds) == ([expected], ())


def test_styles_give_fonts_and_raise_strike_and_hide_text():
    properties = {
        "Greek": font("Symbol"),
        "Up": '<w:vertAlign w:val="superscript"/>',
        "Gone": "<w:dstrike/>",
        "Base": "<w:vanish/>",
    }
    styles = "".join(f'<w:style w:styleId="{name}"><w:rPr>{xml}</w:rPr></w:style>' for name, xml in properties.items())
    styles += '<w:style w:styleId="Advice"><w:basedOn w:val="Base"/></w:style>'
    pieces = [
        ("not ", "Gone"),
        ("10", ""),
        ("3", "Up"),
        (" ", ""),
        ("m", "Greek"),
        ("g", ""),
        (" Ask Legal.", "Advice"),
    ]
    document = line("Give ", *(run(text, f'<w:rStyle w:val="{style}"/>') for text, style in pieces), styles=styles)
    assert texts(document) == ["Give 10³ µg"]
    assert skips(document) == [("struck out", "not"), ("hidden", "Ask Legal.")]


def test_text_that_is_raised_by_hand_is_an_exponent_or_a_degree():
    raised = '<w:vertAlign w:val="superscript"/>'
    document = line("10", run("6", '<w:position w:val="8"/>'), " cells at 37", run("o", raised), "C")
    assert texts(document) == ["10⁶ cells at 37°C"]


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (math("sSup", e="10", sup="-4"), "10⁻⁴"),
        (math("sSup", e="2", sup=math("sSup", e="3", sup="4")), "2^3⁴"),
        (math("sSubSup", e="x", sub="1", sup="2"), "x₁²"),
        (run("1") + math("f", num="1", den="2"), "1 1/2"),
        (math("f", num="140-age", den="72×Cr") + run("0.85"), "(140-age)/(72×Cr) 0.85"),
        (math("rad", e="3600"), "√(3600)"),
        (run("2") + math("d", e="a+b"), "2(a+b)"),
        (run("14", "<w:strike/>") + run("28"), "28"),
    ],
)
def test_an_equation_keeps_its_shape_on_one_line(equation, expected):
    assert texts(line("It is ", f"<w:oMath>{equation}</w:oMath>", ".")) == [f"It is {expected}."]


@pytest.mark.parametrize(
    ("box", "expected"),
    [
        (field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "Ticked"),
        (field('<w:checkBox><w:default w:val="1"/></w:checkBox>'), "Ticked"),
        (field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "Not ticked"),
        (control('<w:checkbox><w:checked w:val="1"/></w:checkbox>', run("☒")), "Ticked"),
        (control('<w:checkbox><w:checked w:val="0"/></w:checkbox>', sym("Wingdings", "F0A1")), "Not ticked"),
    ],
)
def test_a_box_says_whether_it_is_ticked(box, expected):
    assert texts(line(box, " It is insured.")) == [f"{expected}: It is insured."]


def test_a_drop_down_gives_its_choice_once_or_says_that_it_has_none():
    entries = "".join(f'<w:listEntry w:val="{name}"/>' for name in ("Low", "High"))
    choices = f'<w:ddList><w:result w:val="1"/>{entries}</w:ddList>'
    assert (
        texts(line("Risk: ", field(choices))) == texts(line("Risk: ", field(choices, result="High"))) == ["Risk: High"]
    )
    assert texts(line("Risk: ", control("<w:dropDownList/>", run("High")))) == ["Risk: High"]
    assert texts(line("Risk: ", control("<w:showingPlcHdr/>", run("Choose an item.")))) == ["Risk: [not filled in]"]


def test_a_footnote_or_text_box_of_hidden_text_is_hidden_too():
    hanging = f'<w:footnoteReference w:id="2"/><w:txbxContent>{paragraph("Boxed.")}</w:txbxContent>'
    note = f'<w:footnote w:id="2">{paragraph("Noted.")}</w:footnote>'
    document = line("Paid.", f"<w:r><w:rPr><w:vanish/></w:rPr>{hanging}</w:r>", footnotes=note)
    assert (texts(document), skips(document)) == (["Paid."], [("hidden", "Boxed."), ("hidden", "Noted.")])


def test_white_text_is_hidden_unless_it_stands_on_a_colour():
    white = run("Secret.", '<w:color w:val="FFFFFF"/>')
    assert skips(line("Paid. ", white)) == [("hidden", "Secret.")]
    assert texts(line('<w:pPr><w:shd w:fill="003366"/></w:pPr>', white)) == ["Secret."]
    assert "white" in line('<w:r><w:anchor behindDoc="1"/></w:r>', white).holds[0]


def test_hidden_text_is_read_in_place_when_it_is_asked_for():
    file = with_files(f"<w:p>{run('Pay is ')}{run('not ', '<w:vanish/>')}{run('fixed.')}</w:p>", {})
    assert texts(read("a.docx", file, with_hidden=True)) == ["Pay is not fixed."]


def test_a_watermark_is_listed_as_skipped():
    header = '<w:p><w:r><w:pict><w:shape><w:textpath string="DRAFT"/></w:shape></w:pict></w:r></w:p>'
    assert skips(line("Paid.", header=header)) == [("watermark", "DRAFT")]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("chunk.html", "<p>Leave is 25 days.</p>"),
        ("chunk.dat", "\ufeff<p>Leave is <s>20</s>25 days.</p>"),
        ("chunk.txt", "Leave is 25 days."),
        ("chunk.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Leave is 25 days.</p>"),
        ("chunk.docx", with_files(paragraph("Leave is 25 days."), {})),
    ],
    ids=lambda value: value if str(value).startswith("chunk") else "",
)
def test_an_inserted_file_is_read_in_its_place(path, content):
    body = f'{paragraph("Before.")}<w:altChunk w:id="{path}"/>{paragraph("After.")}'
    document = read("a.docx", with_files(body, {path: content}))
    assert (texts(document), origin(document, "Leave")) == (["Before.", "Leave is 25 days.", "After."], 2)


def test_the_text_of_a_diagram_is_read():
    data = "<dataModel><pt><t><p><r><t>Report the fault</t></r></p></t></pt></dataModel>"
    file = with_files('<w:p><w:r><w:drawing><w:relIds w:dm="data.xml"/></w:drawing></w:r></w:p>', {"data.xml": data})
    assert items(read("a.docx", file)) == [(1, None, "Report the fault")]


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        (f"<w:p>{run('Give ')}{sym('MT Extra', 'F06C')}</w:p>", "signs"),
        (f"<w:p>{run('Give ')}{sym('Dosing Icons', 'F041')}</w:p>", "signs"),
        ('<w:p><w:r><w:object><w:OLEObject ProgID="Equation.3"/></w:object></w:r></w:p>', "equation"),
        ('<w:p><w:r><w:object><w:control w:name="CheckBox1"/></w:object></w:r></w:p>', "ActiveX"),
        ('<w:altChunk w:id="missing"/>', "inserted at paragraph 2"),
        (paragraph("☑ Gloves") + paragraph("☒ Sandals"), "cross"),
    ],
)
def test_what_cannot_be_interpreted_holds_the_source(xml, words):
    document = word(paragraph("Paid.") + xml)
    (hold,) = document.holds
    assert words in hold and hold in document.notes


def as_strict(data):
    usual = rb"http://schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/"
    with ZipFile(BytesIO(data)) as archive:
        members = {
            name: re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", archive.read(name)) for name in archive.namelist()
        }
    return zipped(members)


def test_strict_open_xml_reads_as_the_usual_kind_does():
    document, book, deck = docx.Document(), openpyxl.Workbook(), pptx.Presentation()
    document.add_heading("Fees", 0)
    for row in (["Item", "Fee"], ["Tea", 2]):
        book.active.append(row)
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "Fees"
    for name, file in (("a.docx", saved(document)), ("a.xlsx", saved(book)), ("a.pptx", saved(deck))):
        assert read(name, as_strict(file)) == read(name, file)
    assert rows(read("a.xlsx", as_strict(saved(book)))) == [(("Item", "Fee"), ("Tea", "2"))]


@pytest.mark.parametrize(("sign", "name"), [("✓", "Arial"), ("✔", "Arial"), ("ü", "Wingdings")])
def test_a_tick_that_is_alone_in_its_cell_is_no_bullet(sign, name):
    document = docx.Document()
    table = document.add_table(2, 3)
    for at, text in enumerate(["Item", "Staff", "Guests", "Van", "", "✗"]):
        table.cell(*divmod(at, 3)).text = text
    table.cell(1, 1).paragraphs[0].add_run(sign).font.name = name
    assert rows(read("a.docx", saved(document))) == [(("Item", "Staff", "Guests"), ("Van", "yes", "no"))]
