from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest

from sources.document import Unreadable
from sources.readers import read, zipped
from tests.sources.readers.compound_files import compound_file
from tests.sources.readers.helpers import headings, items, origin, rows, skips, texts

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(document):
    output = BytesIO()
    document.save(output)
    return read("a.docx", output.getvalue())


def word(body, **parts):
    relations = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}.xml"/>' for kind in parts)
    relations += '<Relationship Id="link" Type="x/hyperlink" Target="https://example.org/"/>'
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document {NAMESPACE}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{relations}</Relationships>")
        for kind, xml in parts.items():
            archive.writestr(f"word/{kind}.xml", f"<w:{kind} {NAMESPACE}>{xml}</w:{kind}>")
    return read("a.docx", output.getvalue())


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def test_styles_give_the_title_headings_and_lists():
    source = docx.Document()
    source.sections[0].header.paragraphs[0].text = "Acme"
    for text, style in [("Guide", "Title"), ("Pay", "Heading 2"), ("A", "List Number"), ("B", "List Bullet 2")]:
        source.add_paragraph(text, style)
    source.add_paragraph().add_run("Bonus").bold = True
    document = saved(source)
    assert (document.title, document.unit, origin(document, "Pay")) == ("Guide", "paragraph", 2)
    assert headings(document) == [(1, "Guide"), (2, "Pay"), (3, "Bonus")]
    assert items(document) == [(1, 1, "A"), (2, None, "B")]
    assert skips(document) == [("page header", "Acme")]


def test_numbers_resume_after_a_paragraph_and_restart_below_each_item():
    def item(text, level):
        return paragraph(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>')

    levels = "".join(f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="decimal"/></w:lvl>' for n in (0, 1))
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    document = word(item("A", 0) + item("B", 1) + paragraph("So.") + item("C", 0) + item("D", 1), numbering=numbering)
    assert items(document) == [(1, 1, "A"), (2, 1, "B"), (1, 2, "C"), (2, 1, "D")]


def table(*values):
    source = docx.Document()
    grid = source.add_table(len(values), len(values[0]))
    for row, strings in zip(grid.rows, values, strict=True):
        for cell, text in zip(row.cells, strings, strict=True):
            cell.text = text
    return source, grid


def test_a_merged_cell_reaches_each_of_its_rows():
    columns = ("City", "Season", "Rate")
    source, grid = table(columns, ("Oslo", "Low", "1"), ("", "High", "2"))
    grid.cell(1, 0).merge(grid.cell(2, 0))
    assert rows(saved(source)) == [(columns, ("Oslo", "Low", "1")), (columns, ("Oslo", "High", "2"))]


def test_a_table_of_labels_and_values_has_no_columns():
    source, _ = table(("Owner", "Ana"), ("Site", "Oslo"))
    assert rows(saved(source)) == [((), ("Owner", "Ana")), ((), ("Site", "Oslo"))]


def test_tracked_changes_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
    document = word(
        paragraph("It is ", "<w:rPr><w:del/></w:rPr>") + f"<w:p>{deleted}<w:ins>{run('six')}</w:ins>{run('.')}</w:p>"
    )
    assert (texts(document), document.notes) == (["It is six."], ("Tracked changes were read as if accepted.",))


def test_links_come_from_relations_and_from_fields():
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    field = f'{begin}<w:r><w:instrText>HYPERLINK "/b"</w:instrText></w:r>{separate}{run("B")}{end}'
    (block,) = word(f'<w:p><w:hyperlink w:id="link">{run("A")}</w:hyperlink>{run(" ")}{field}{run(".")}</w:p>').blocks
    assert (block.text, block.links) == ("A B.", (("A", "https://example.org/"), ("B", "/b")))


def test_controls_boxes_and_footnotes_are_read_once():
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    choice = f"<w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent>"
    document = word(
        f"<w:sdt><w:sdtContent>{paragraph('Chosen.')}</w:sdtContent></w:sdt>"
        f'<w:p>{run("Paid.")}<w:r>{choice}<w:footnoteReference w:id="2"/></w:r></w:p>',
        footnotes=f'<w:footnote w:id="2">{paragraph("Mostly.")}</w:footnote>',
    )
    assert texts(document) == ["Chosen.", "Paid.", "Boxed.", "Mostly."]
    assert origin(document, "Mostly") == 2


def test_an_encrypted_file_is_refused_for_its_password():
    with pytest.raises(Unreadable, match="password"):
        read("a.docx", compound_file({"EncryptedPackage": b"x"}))


def test_a_file_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(zipped, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Unreadable, match="too large"):
        word(paragraph("a" * 2000))
