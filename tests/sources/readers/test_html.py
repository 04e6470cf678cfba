from sources.readers import read
from tests.sources.readers.helpers import headings, items, origin, outline, parse, rows, skips, texts


def html(source):
    return parse("a.html", source)


def test_site_furniture_is_skipped_and_scripts_are_dropped():
    document = html(
        "<title>Pay &amp; leave</title><style>p{}</style><header><h1>Leave</h1>Acme</header><nav>Home</nav>"
        "<article><header>By Ana</header><p>Paid.<script>a='<p>'</script></article><aside>Ads</aside>"
        "<p hidden>Draft</p><footer>© Acme</footer>"
    )
    assert (document.title, texts(document)) == ("Pay & leave", ["Leave", "By Ana", "Paid."])
    assert [reason for reason, _ in skips(document)] == [
        "page header",
        "navigation",
        "sidebar",
        "hidden",
        "page footer",
    ]


def test_an_unclosed_nav_does_not_hide_the_content():
    assert "Paid." in texts(html("<nav>Home<main>Paid.</main>"))


def test_headings_lose_their_permalinks():
    assert headings(html("<h2>Pay<a href='#pay'>¶</a></h2><p><b>Bonus</b><br>Yearly.")) == [(2, "Pay"), (3, "Bonus")]


def test_marks_follow_the_source_lines():
    document = html("<p\nclass=x>one\n<b>two</b> <!-- a\nb -->three")
    assert [origin(document, word) for word in ("one", "two", "three")] == [2, 3, 4]


def test_unclosed_items_nest_and_number():
    document = html("<ol start=4><li>A<ul><li>B</ul><li>C<li value=9>D</ol>")
    assert items(document) == [(1, 4, "A"), (2, None, "B"), (1, 5, "C"), (1, 9, "D")]


def test_a_definition_is_joined_to_its_term():
    assert texts(html("<dl><dt>PTO <dd><p>Paid time off.<dt>FTE<dd>Full time</dl>")) == [
        "PTO: Paid time off.",
        "FTE: Full time",
    ]


def test_spanning_cells_reach_every_row_and_column():
    document = html(
        "<table><caption>Rates</caption><tr><th rowspan=2>City<th colspan=2>Rate<tr><th>Low<th>High"
        "<tr><td rowspan=2>Oslo<td>1<td>2<tr><td colspan=2>3</table>"
    )
    columns = ("City", "Rate Low", "Rate High")
    assert texts(document)[0] == "Rates"
    assert rows(document) == [(columns, ("Oslo", "1", "2")), (columns, ("Oslo", "3", "3"))]


def test_a_table_of_labels_and_values_has_no_columns():
    document = html("<table><tr><th>Site<td>Oslo<tr><th>Rooms<td><ul><li>A<li>B</ul></table>")
    assert rows(document) == [((), ("Site", "Oslo")), ((), ("Rooms", "A; B"))]


def test_a_bold_first_row_is_a_header():
    document = html("<table><tr><td><b>City</b><td><b>2024</b><tr><td>Oslo<td>1</table>")
    assert rows(document) == [(("City", "2024"), ("Oslo", "1"))]


def test_a_layout_table_gives_paragraphs():
    document = html("<table><tr><td><h1>News</h1><p>One.</td><td>Two.</td></tr></table>")
    assert outline(document) == [("heading", "News"), ("paragraph", "One."), ("paragraph", "Two.")]


def test_link_targets_are_kept_unless_they_run_code():
    (block,) = html("<a href='/a?x=1&copy=2&amp;y'>A</a> <a href='javascript:x()'>B</a>").blocks
    assert block.links == (("A", "/a?x=1&copy=2&y"),)


def test_the_declared_charset_is_honoured():
    assert texts(read("a.html", "<meta charset=koi8-r><p>Да".encode("koi8-r"))) == ["Да"]


def test_very_deep_nesting_loses_no_text():
    assert texts(html("<div>" * 3000 + "deep" + "</div>" * 3000 + "after")) == ["deep", "after"]


def test_what_lies_outside_the_main_content_is_set_aside():
    page = (
        "<div>Subscribe now!</div><h1>Leave</h1><div><main><p>Staff have twenty days of paid leave.</main>Share</div>"
    )
    document = parse("a.html", page)
    assert texts(document) == ["Leave", "Staff have twenty days of paid leave."]
    assert skips(document) == [("outside the main content", "Subscribe now!"), ("outside the main content", "Share")]


def test_a_main_element_with_little_of_the_text_is_not_believed():
    page = "<main>Welcome.</main><p>Staff have twenty days of paid leave."
    assert texts(parse("a.html", page)) == ["Welcome.", "Staff have twenty days of paid leave."]


def test_a_forms_captions_name_the_values_above_them():
    document = parse(
        "a.html",
        "<p><b>Alder Foods, Inc.</b><p><b>(Name of the firm)</b><p>01632 960 001<p>(Telephone)"
        "<table><tr><td>Cork<td>20-81<tr><td>(Place)<td>(Tax number)</table>"
        "<h2>Results</h2><table><tr><td>10<td>20<tr><td>(5)<td>(7)</table>",
    )
    assert headings(document)[0] == (1, "Alder Foods, Inc.") and "01632 960 001 (Telephone)" in texts(document)
    assert rows(document) == [(("Place", "Tax number"), ("Cork", "20-81")), ((), ("10", "20")), ((), ("(5)", "(7)"))]


def test_a_table_of_contents_in_a_table_is_skipped():
    entries = "".join(f'<tr><td>Item {n}<td><a href="#i{n}">Fees</a><td>{n + 3}' for n in range(3))
    assert texts(parse("a.html", f"<p>Text.</p><table>{entries}</table>")) == ["Text."]


def test_the_sites_name_is_no_part_of_a_title():
    assert parse("a.html", "<title>Leave | Staff Portal</title><h1>Leave</h1>").title == "Leave"
    assert parse("a.html", "<title>Leave | Contractors</title><h1>Rules</h1>").title == "Leave | Contractors"


def test_a_numbered_title_in_capitals_is_a_heading():
    page = "<h1>Handbook</h1><p>A. PURPOSE<p>It guides staff.<p>B. DUTIES<p>They keep books."
    assert headings(parse("a.html", page)) == [(1, "Handbook"), (2, "A. PURPOSE"), (2, "B. DUTIES")]


def test_bold_text_that_heads_nothing_is_a_statement():
    document = parse("a.html", "<h1>Site</h1><p>Sign in.<p><b>No smoking on site</b><h1>Notes</h1>")
    assert [block.kind.value for block in document.blocks] == ["heading", "paragraph", "paragraph", "heading"]
