"""A web page is read as a browser shows it."""

import pytest

from sources.chunking import lay_out
from sources.readers import read
from tests.sources.readers.helpers import headings, items, parse, rows, skips, texts, zipped


def html(body, css=""):
    return parse("a.html", f"<html><head><style>{css}</style></head><body>{body}</body></html>")


def sections(document):
    """Each paragraph, with the headings that it is under."""
    passages = [passage for _, passage in lay_out(document).passages]
    return [(each.headings, block.text) for each in passages for block in each.blocks if block.kind == "paragraph"]


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        (".a{text-decoration:line-through}", "Keep 10 days."),
        ("p > span.a{text-decoration-line:underline line-through}", "Keep 10 days."),
        (".a{vertical-align:super}", "Keep 10³ days."),
        (".a{position:relative;top:-4pt}", "Keep 10³ days."),
        (".a{vertical-align:top;font-size:70%}", "Keep 10³ days."),
        (".a{vertical-align:sub}", "Keep 10₃ days."),
        ("span{display:none} .a{display:inline}", "Keep 103 days."),
        ("span{display:none!important} .a{display:inline}", "Keep 10 days."),
        ("@media print{.a{display:none}} @media (max-width:600px){.a{display:none}}", "Keep 103 days."),
        ("@media screen and (min-width:40em){.a{display:none}}", "Keep 10 days."),
        ("p:unknown, .a{visibility:hidden} .a::after{display:block} }{", "Keep 10 days."),
        (":root{--Gone:line-through} .a{text-decoration:var(--Gone)}", "Keep 10 days."),
        (":root{--a:inline;--b:none} p{--a:var(--b)} .a{display:var(--a, inline)}", "Keep 10 days."),
        (".a{vertical-align:var(--unset, super)}", "Keep 10³ days."),
        ("h1{--a:none} p{--b:var(--b) var(--b)} .a{display:var(--a);color:var(--b)}", "Keep 103 days."),
        ("@supports (display:grid){.a{display:none}} @supports not (gap:0){.a{display:inline}}", "Keep 10 days."),
        ("h1, p{color:navy; .a{text-decoration:line-through}} h1{.a{vertical-align:super}}", "Keep 10 days."),
        ("span{&.a{vertical-align:super} &:hover{display:none}}", "Keep 10³ days."),
        (".a{color:transparent}", "Keep 10 days."),
        (".a{color:transparent;background:linear-gradient(red,blue)}", "Keep 103 days."),
        (".a:hover{text-decoration:line-through} *{vertical-align:top}", "Keep 103 days."),
    ],
)
def test_a_stylesheet_is_followed(css, expected):
    assert texts(html("<p>Keep 10<span class=a>3</span> days.</p>", css)) == [expected]


def test_words_on_each_side_of_struck_text_stay_apart():
    assert texts(html("<p>It is<s> not </s>allowed.")) == ["It is allowed."]


def test_bold_by_class_makes_headings_and_headers():
    cells = "<tr><td><span class=b>City</span><td><span class=b>Rate</span><tr><td>Oslo<td>1"
    document = html(f"<p><span class=b>Rates</span><table>{cells}</table>", ".b{font-weight:700}")
    assert (headings(document), rows(document)) == ([(1, "Rates")], [(("City", "Rate"), ("Oslo", "1"))])


def test_a_symbol_font_is_read_as_it_is_shown():
    assert texts(html('<p>50 <font face="Symbol">m</font>g <span class=s>±</span> 2', ".s{font-family:Symbol}")) == [
        "50 µg ± 2"
    ]
    assert "signs" in html('<p>Give <font face="MT Extra">l</font>').holds[0]


def test_mathml_keeps_its_exponents():
    power = "<msup><mn>10</mn><mn>4</mn></msup><annotation>10^4</annotation>"
    assert texts(html(f"<p>Over <math><semantics>{power}</semantics></math> CFU.")) == ["Over 10⁴ CFU."]


@pytest.mark.parametrize(
    "body",
    [
        "<p class=x>Secret",
        '<p class="d-none">Secret',
        '<p style="color:#fff">Secret',
        '<p style="font-size:0">Secret',
        '<p style="opacity:0">Secret',
        '<p style="position:absolute;left:-9999px">Secret',
        "<table><tr><th>A<th>B<tr><td>1<td>2<tr class=x><td>Secret<td></table>",
        "<table><tr><th>A<th class=x>Secret<th>B<tr><td>1<td class=x><td>2</table>",
        "<table><tr><th>A<th>B<tbody><tr><td>1<td>2<tbody hidden><tr><td>Secret</table>",
        "<dl><dt>Pay<dd><p hidden>Secret</dl>",
        "<dl><div hidden><dd>Secret</dd></div></dl>",
        "<pre>ls <span hidden>Secret</span></pre>",
        "<button>Send</button><p hidden>Secret",
        "<div class=accordion hidden>Secret</div>",
        '<a data-toggle=modal href="#m">Open</a><div id=m class=modal hidden>Secret</div>',
        "<div class=tab-pane hidden><p hidden>Secret</div>",
    ],
)
def test_hidden_text_is_skipped_until_it_is_asked_for(body):
    page = f"<style>.x{{display:none}}</style><p>Shown.</p>{body}".encode()
    assert ("hidden", "Secret") in skips(read("a.html", page))
    assert "Secret" not in " ".join(texts(read("a.html", page)))
    assert "Secret" in " ".join(texts(read("a.html", page, with_hidden=True)))


@pytest.mark.parametrize(
    "page",
    [
        '<div style="background:navy"><p style="color:white">Shown.',
        '<link rel=stylesheet href=site.css><p style="color:white">Shown.',
        '<div style="font-size:0"><p style="font-size:12px">Shown.',
        '<p class="hidden md:block">Shown.',
        '<body style="display:none"><p>Shown.',
    ],
)
def test_text_that_only_seems_hidden_is_read(page):
    assert texts(parse("a.html", page)) == ["Shown."]


def test_a_struck_row_is_no_row():
    document = html(
        "<table><tr><th>A<th>B<tr><td>1<td>2<tr class=x><td>3<td>4</table>", ".x{text-decoration:line-through}"
    )
    assert rows(document) == [(("A", "B"), ("1", "2"))]


@pytest.mark.parametrize(
    "widget",
    [
        '<button aria-expanded="false" aria-controls="p">Children</button><div id="p" hidden><p>Give 5 mg.</p></div>',
        '<button class="accordion">Children</button><div class="x"><p>Give 5 mg.</p></div>',
        '<h2><button data-bs-target="#p">Children</button></h2><div id=p class=x>Give 5 mg.</div>',
        '<ul><li><a href="#p">Children</a></ul><div id="p" style="display:none">Give 5 mg.</div>',
        "<button onclick=\"show(event, 'p')\">Children</button><hr><div id=p class=x>Give 5 mg.</div>",
        '<div class="expand-control"><span>Children</span></div><div class="expand-content x">Give 5 mg.</div>',
        "<details><summary>Children</summary><p>Give 5 mg.</p></details>",
    ],
)
def test_a_closed_panel_is_read_under_its_label(widget):
    document = html(f"<h1>Doses</h1>{widget}", ".x{display:none}")
    assert sections(document) == [(("Doses", "Children"), "Give 5 mg.")]


def test_each_tab_is_under_its_own_label_and_what_follows_is_under_none():
    tabs = "<button role=tab id=a>Adults</button><button role=tab id=c>Children</button>"
    panels = "<div role=tabpanel aria-labelledby=a>Give 9 mg.</div>"
    panels += "<div role=tabpanel aria-labelledby=c hidden>Give 5 mg.</div>"
    assert sections(html(f"<h1>Doses</h1><div role=tablist>{tabs}</div>{panels}<p>Record each dose.")) == [
        (("Doses", "Adults"), "Give 9 mg."),
        (("Doses", "Children"), "Give 5 mg."),
        (("Doses",), "Record each dose."),
    ]


def test_the_flat_lists_of_word_processors_are_nested_again():
    def google(level, text):
        return f'<ul class="c1 lst-kix_x9-{level}"><li>{text}</li></ul>'

    def word(level, text):
        marker = "<![if !supportLists]><span style='mso-list:Ignore'>o<span>&nbsp;</span></span><![endif]>"
        return f"<p style='mso-list:l0 level{level + 1} lfo1'>{marker}{text}</p>"

    for item in (google, word):
        document = html(item(0, "Animals, except:") + item(1, "Guide dogs") + item(0, "Candles"))
        assert items(document) == [(1, None, "Animals, except:"), (2, None, "Guide dogs"), (1, None, "Candles")]


def test_a_google_docs_comment_makes_no_claim():
    document = html(
        '<p>It is £5.<sup><a href="#cmnt1">[a]</a></sup><div><p><a href="#cmnt_ref1">[a]</a>Make it £9.</div>'
    )
    assert (texts(document), skips(document)) == (["It is £5."], [("comment", "[a]Make it £9.")])


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "- [x] Roof\n- [ ] Drains"),
        ("a.md", "1. [X] ~~Roof~~\n2. [ ] Drains"),
        ("a.txt", "- [x] Roof\n- [ ] Drains"),
        ("a.txt", "[x] Roof\n[ ] Drains"),
        (
            "a.html",
            "<label><input type=checkbox checked> Roof</label><br><label><input type=checkbox hidden> Drains</label>",
        ),
        ("a.html", '<ul class="inline-task-list"><li class="checked">Roof<li>Drains</ul>'),
        (
            "a.html",
            '<ul><li aria-checked="true" style="text-decoration:line-through"><p>Roof<li aria-checked="false">Drains',
        ),
        (
            "a.html",
            "<style>.to-do-children-checked{text-decoration:line-through}</style>"
            '<ul><li><div class="checkbox checkbox-on"></div> <span class="to-do-children-checked">Roof</span></ul>'
            '<ul><li><div class="checkbox checkbox-off"></div> <span>Drains</span></ul>',
        ),
    ],
)
def test_a_task_says_whether_it_is_done(name, source):
    assert texts(parse(name, source)) == ["Ticked: Roof", "Not ticked: Drains"]


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("<select><option>Low<option selected>High</select>", "High"),
        ('<select><option value="">Choose<option>High</select>', "[not filled in]"),
        ('<input value="High"><input type=hidden value=7><input type=password value=pw>', "High"),
        ("<textarea>High</textarea>", "High"),
        ("<input type=radio> Low <input type=radio checked> High", "[not ticked] Low [ticked] High"),
    ],
)
def test_a_control_gives_what_it_shows(control, expected):
    assert texts(html(f"<p>Risk: {control}</p>")) == [f"Risk: {expected}"]


def approvals(*icons):
    return html(f"<table><tr><th>Tool<th>Approved{''.join(f'<tr><td>Quill<td>{icon}' for icon in icons)}</table>")


@pytest.mark.parametrize(
    "icons",
    [
        ('<img class="emoticon emoticon-tick" alt="(tick)">', '<img class="emoticon emoticon-cross" alt="(error)">'),
        ('<i class="fa fa-check"></i>', '<i class="fa fa-times"></i>'),
        ('<span class="material-icons">done</span>', '<span class="material-icons">close</span>'),
        ('<img alt="✅">', '<img alt="❌">'),
        ('<img alt="yes">', '<svg aria-label="no"></svg>'),
    ],
)
def test_an_icon_in_a_cell_says_yes_or_no(icons):
    document = approvals(*icons)
    assert ([cells[1] for _, cells in rows(document)], document.holds) == (["yes", "no"], ())


def test_an_unknown_icon_in_place_of_a_value_holds_the_source():
    assert "icons in place of values" in approvals('<i class="icon icon-17"></i>').holds[0]


def test_a_books_stylesheet_is_followed():
    listing = '<manifest><item id="a" href="t/a.xhtml"/></manifest><spine><itemref idref="a"/></spine>'
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="o/book.opf"/></container>',
        "o/book.opf": f"<package>{listing}</package>",
        "o/t/a.xhtml": '<link rel="stylesheet" href="../s.css"/><p>Over 10<span class="up">3</span> CFU.</p>',
        "o/s.css": ".up { vertical-align: super }",
    }
    assert texts(read("a.epub", zipped(book))) == ["Over 10³ CFU."]


@pytest.mark.parametrize(
    ("rules", "clause"),
    [
        ("ol ol { list-style-type: lower-alpha }", "4(b)"),
        (".sub > li { list-style: lower-roman inside }", "4(ii)"),
        ('.sub { list-style: none } .sub > li:before { content: "(" counter(part, lower-latin) ") " }', "4(b)"),
        ('.sub li::marker { content: counters(list-item, ".") }', "4.2"),
    ],
)
def test_a_list_is_cited_as_its_stylesheet_numbers_it(rules, clause):
    items = '<ol start="4"><li>Staff may claim:<ol class="sub"><li>fares;<li>meals.</ol></ol>'
    assert parse("a.html", f"<style>{rules}</style>{items}").blocks[-1].clause == clause
