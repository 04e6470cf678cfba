import pytest

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.helpers import cited, headings, items, rows, skips, texts, zipped

NAMESPACES = " ".join(f'xmlns:{name}="urn:{name}"' for name in "office style text table draw form fo field svg".split())
LOOKS = {
    "Raised": 'style:text-position="33% 58%"',
    "Struck": 'style:text-line-through-style="solid"',
    "Unstruck": 'style:text-line-through-style="none"',
    "Hidden": 'text:display="none"',
    "White": 'fo:color="#FFFFFF"',
    "Bold": 'fo:font-weight="bold"',
    "Greek": 'fo:font-family="Symbol"',
}
STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>'
    for name, look in LOOKS.items()
) + (
    '<style:style style:name="Heir" style:family="text" style:parent-style-name="Struck"/>'
    '<style:style style:name="Navy" style:family="paragraph">'
    '<style:paragraph-properties fo:background-color="#000080"/></style:style><text:list-style style:name="Clauses">'
    '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="." text:start-value="7"/>'
    '<text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/>'
    '<text:list-level-style-number text:level="3" style:num-format="a" style:num-prefix="(" style:num-suffix=")"/>'
    "</text:list-style>"
)


def odt_file(body, shared="", pages="", files=None):
    content = f"<office:automatic-styles>{STYLES}</office:automatic-styles>"
    content += f"<office:body><office:text>{body}</office:text></office:body>"
    styles = f"<office:styles>{shared}</office:styles>"
    styles += f"<office:master-styles><style:master-page>{pages}</style:master-page></office:master-styles>"
    parts = {"content.xml": content, "styles.xml": styles}
    parts = {path: f"<office:document {NAMESPACES}>{xml}</office:document>" for path, xml in parts.items()}
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", **parts, **(files or {})})


def odt(body, **parts):
    return read("a.odt", odt_file(body, **parts))


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def p(text):
    return f"<text:p>{text}</text:p>"


def listed(*entries, attributes=""):
    return f"<text:list {attributes}>{''.join(f'<text:list-item>{e}</text:list-item>' for e in entries)}</text:list>"


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (f"50<text:s/>{span('Greek', 'm')}g", "50 µg"),
        (f"10{span('Raised', '3')} CFU", "10³ CFU"),
        (f"for {span('Heir', '14' + span('Unstruck', '28'))} days", "for 28 days"),
        ('<field:fieldmark field:type="vnd.oasis.opendocument.field.FORMCHECKBOX"/> Insured.', "Not ticked: Insured."),
        ('<draw:control draw:control="box"/>', "Ticked: Insured"),
        ('Risk: <draw:control draw:control="risk"/>', "Risk: High"),
        ('Risk: <text:drop-down><text:label text:value="Low"/>High</text:drop-down>', "Risk: High"),
        ('Over <draw:frame><draw:object href="./Object 1"/></draw:frame>', "Over 10⁴"),
    ],
)
def test_text_is_read_as_it_shows(runs, expected):
    forms = (
        '<office:forms><form:form><form:checkbox form:id="box" form:label="Insured" form:current-state="checked"/>'
        '<form:listbox form:id="risk"><form:option form:label="Low"/>'
        '<form:option form:label="High" form:current-selected="true"/></form:listbox></form:form></office:forms>'
    )
    formula = {"Object 1/content.xml": "<math><msup><mn>10</mn><mn>4</mn></msup></math>"}
    assert texts(odt(forms + p(runs), files=formula)) == [expected]


def test_what_is_not_content_is_skipped_with_a_reason():
    body = (
        f"<text:tracked-changes><text:deletion>{p('Deleted.')}</text:deletion></text:tracked-changes>"
        + p(f"Open.{span('Hidden', ' Code 4471.')}<office:annotation>{p('Really?')}</office:annotation>")
        + p(span("White", "Key under mat."))
        + f'<text:p text:style-name="Navy">{span("White", "On blue.")}</text:p>'
        + f'<text:section text:display="none">{p("Salaries.")}</text:section>'
    )
    document = odt(body, pages=f"<style:header>{p('HR-04')}</style:header>")
    assert texts(document) == ["Open.", "On blue."]
    assert skips(document) == [
        ("page header", "HR-04"),
        ("hidden", "Code 4471."),
        ("comment", "Really?"),
        ("hidden", "Key under mat."),
        ("hidden", "Salaries."),
    ]
    assert "Tracked changes" in document.notes[0]
    assert "Salaries." in texts(read("a.odt", odt_file(body), with_hidden=True))


def test_clauses_and_headings_have_the_numbers_that_they_show():
    style = 'text:style-name="Clauses"'
    part = '<text:outline-level-style text:level="1" style:num-format="I" style:num-prefix="Part "/>'
    document = odt(
        '<text:p text:style-name="Title">Terms</text:p><text:h text:outline-level="1">Payment</text:h>'
        + listed(p("Pay:") + listed(p("Now."), p("By:") + listed(p("card."))), attributes=style)
        + listed(p("Then end."), attributes=f'{style} text:continue-numbering="true"'),
        shared=f"<text:outline-style>{part}</text:outline-style>",
    )
    assert (document.title, headings(document)) == ("Terms", [(1, "Terms"), (1, "Part I Payment")])
    assert [level for level, *_ in items(document)] == [1, 2, 2, 3, 1]
    assert [block.label for block in document.blocks[2:]] == ["7.", "7.1", "7.2", "(a)", "8."]


def test_notes_and_text_boxes_follow_their_paragraph():
    note = f"<text:note-citation>1</text:note-citation><text:note-body>{p('Or half.')}</text:note-body>"
    frame = f"<draw:frame><draw:text-box>{p('Boxed.')}</draw:text-box></draw:frame>"
    document = odt(frame + p("First.") + p(f"It costs £50<text:note>{note}</text:note>.{frame}") + p("Last."))
    assert texts(document) == ["Boxed.", "First.", "It costs £50.", "Or half.", "Boxed.", "Last."]
    assert cited(document, "Or half") == "paragraph 2"


def test_empty_and_merged_cells_keep_their_columns():
    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}>{p(text)}</table:table-cell>"

    lines = [
        cell("Site") + cell("Hours") + cell("Fee"),
        cell("North") + cell("") + cell("900", 'table:number-rows-spanned="2"'),
        cell("South") + cell("2") + "<table:covered-table-cell/>",
    ]
    document = odt(
        f"<table:table>{''.join(f'<table:table-row>{line}</table:table-row>' for line in lines)}</table:table>"
    )
    assert rows(document) == [
        (("Site", "Hours", "Fee"), cells) for cells in (("North", "", "900"), ("South", "2", "900"))
    ]


def test_a_password_is_named_and_an_embedded_object_holds_the_source():
    with pytest.raises(Unreadable, match="password"):
        odt("", files={"META-INF/manifest.xml": "<manifest:encryption-data/>"})
    assert "embedded object" in odt(p("Fees:<draw:frame><draw:object-ole/></draw:frame>")).holds[0]
