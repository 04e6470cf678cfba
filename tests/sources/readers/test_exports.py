"""Pages as Confluence, Notion, browsers and word processors save them."""

from email.message import EmailMessage

import pytest

from sources.readers import read
from sources.titles import title_of
from tests.sources.readers.helpers import headings, parse, rows, skips, texts

ID = "1a2b3c4d5e6f47089a0b1c2d3e4f5a6b"


@pytest.mark.parametrize("name", ["Leave+Policy.doc", "leave.mhtml"])
def test_a_page_in_a_mime_file_is_read_as_a_page_with_its_styles(name):
    archive = EmailMessage()
    archive["Subject"], archive["Date"] = "Exported From Confluence", "Tue, 10 Mar 2026 09:00:00 +0000"
    page = '<link rel="stylesheet" href="site/a.css"><h1>Leave</h1><p>Café staff get <span class="c1">20</span>25 days.'
    archive.set_content(page, subtype="html", charset="iso-8859-1", cte="quoted-printable")
    archive.add_related(".c1 {text-decoration: line-through}", subtype="css", headers=["Content-Location: site/a.css"])
    for data in (archive.as_bytes(), archive.as_bytes().replace(b"printable\n", b"printable \n")):
        assert texts(read(name, data)) == ["Leave", "Café staff get 25 days."]


def test_a_confluence_page_has_its_own_title_and_its_comments_make_no_claims():
    document = parse(
        "Leave_123.html",
        '<title>People : Leave</title><ol id="breadcrumbs"><li><a href="index.html">People</a></ol>'
        '<h1 id="title-heading"> People : Leave </h1><div class="page-metadata">Created by admin</div>'
        '<div id="main-content"><p>Staff get 25 days.</div>'
        '<div class="pageSection group"><div><h2 id="comments">Comments:</h2></div><p>Staff get 30 days.</div>',
    )
    assert (document.title, texts(document)) == ("Leave", ["Leave", "Staff get 25 days."])
    assert ("comment", "Comments: Staff get 30 days.") in skips(document)


def test_a_notion_page_keeps_its_values_apart_and_its_toggles_as_headings():
    document = parse(
        f"Alder {ID}.html",
        '<article><h1>Alder</h1><table class="properties"><tr><th>Floors<td><span class="selected-value">1</span>'
        '<span class="selected-value">2</span><tr><th>Due<td><time>@May 1, 2024</time><tr><th>Owner<td>'
        '<span class="user"><span class="icon user-icon">O</span>Office</span></table><div class="page-body">'
        '<ul class="toggle"><li><details><summary>Ending early</summary><p>Notice is 60 days.</details></ul></div>',
    )
    assert [cells for _, cells in rows(document)] == [("Floors", "1, 2"), ("Due", "May 1, 2024"), ("Owner", "Office")]
    assert headings(document) == [(1, "Alder"), (2, "Ending early")]


def test_a_notion_database_is_titled_without_its_id():
    name = f"Export.zip/Contracts {ID}_all.csv"
    assert title_of(parse(name, "Name,Amount\nAlder,100\n"), name) == "Contracts"


def test_a_related_page_in_notions_markdown_is_a_link():
    [block] = parse("a.md", f"Sites: North (North%20{ID}.md), South (https://www.notion.so/South-{ID}?pvs=21)").blocks
    assert (block.text, [link.label for link in block.links]) == ("Sites: North, South", ["North", "South"])


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (
            '<a name="sdfootnote1anc" href="#sdfootnote1sym"><sup>1</sup></a>',
            '<div id="sdfootnote1"><p><a name="sdfootnote1sym" href="#sdfootnote1anc">1</a>Or half.</p></div>',
        ),
        (
            '<a href="#_ftn1" name="_ftnref1">[1]</a>',
            '<div id="ftn1"><p><a href="#_ftnref1" name="_ftn1">[1]</a> Or half.</p></div>',
        ),
        (
            '<sup id="ref1"><a href="#fn1">1</a></sup>',
            '<ol><li id="fn1"><p>Or half. <a href="#ref1">↩</a></p></li></ol>',
        ),
    ],
    ids=["libreoffice", "word", "a site"],
)
def test_a_footnote_follows_the_text_that_refers_to_it(mark, note):
    page = "<h1>Badges</h1><p>It costs £50.{}</p><h1>Keys</h1><p>They are free.</p>" + note
    assert texts(parse("a.html", page.format(mark))) == [
        "Badges",
        "It costs £50.",
        "Or half.",
        "Keys",
        "They are free.",
    ]
    assert "Or half." not in texts(parse("a.html", page.format(f"<s>Cash only.{mark}</s>")))


def test_a_word_processors_page_has_its_title_and_headers_and_holds_what_it_lost():
    page = (
        '<meta name="generator" content="LibreOffice 7.4"><p><font style="font-size: 26pt">Fees</font></p>'
        "<table><tr><td>Site<td>Room<td>Fee<tr><td>North<td>A<td>10</table>"
    )
    document = parse("a.html", page)
    assert (headings(document), document.holds) == ([(1, "Fees")], ())
    assert rows(document) == [(("Site", "Room", "Fee"), ("North", "A", "10"))]
    for lost in ("<p>\uf0a8 Insured.", '<p>Over <img name="Object1" src="a.gif"> units.'):
        assert parse("a.html", page + lost).holds


def test_the_header_and_footer_of_a_printed_page_are_skipped():
    page = '<div title="header"><p>HR-04</div><p>Text.</p><div style="mso-element:footer"><p>Page 2</div>'
    assert skips(parse("a.html", page)) == [("page header", "HR-04"), ("page footer", "Page 2")]


@pytest.mark.parametrize(
    "drawn", ['<span aria-hidden="true"><span>10</span><span>3</span></span>', '<img aria-hidden="true" alt="10^3">']
)
def test_a_formula_that_is_also_drawn_is_read_once(drawn):
    formula = '<span style="display:none"><math><msup><mn>10</mn><mn>3</mn></msup></math></span>'
    assert texts(parse("a.html", f"<p>Over <span>{formula}{drawn}</span> units.")) == ["Over 10³ units."]


@pytest.mark.parametrize("css", ["span {display: block}", "p {display: flex}"])
def test_pieces_that_a_style_keeps_apart_do_not_join(css):
    assert texts(parse("a.html", f"<style>{css}</style><p><span>Room 1</span><span>20 seats</span>")) == [
        "Room 1 20 seats"
    ]
