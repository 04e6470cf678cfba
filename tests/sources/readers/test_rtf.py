import pytest

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.helpers import cited, headings, items, rows, skips, texts

OPENING = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}"
    r"{\f2\fcharset204 Arial Cyr;}{\f3\fcharset128 MS Mincho;}}"
    r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
    r"{\stylesheet{\ql Normal;}{\s1\b heading 1;}{\*\cs10 Default Paragraph Font;}{\s15 Title;}"
    r"{\s16 List Bullet 2;}}{\info{\author Office}}"
)


def rtf(body, **options):
    return read("a.rtf", f"{OPENING}{body}}}".encode(), **options)


def form(settings):
    return r"{\field{\*\fldinst {FORM }{{\*\formfield{" + settings + r"}}}}{\fldrslt }}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"50 {\f1 m}g", "50 µg"),
        (r'50 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1 m}}g', "50 µg"),
        (r"10\super 3\nosupersub  CFU of CO{\sub 2}", "10³ CFU of CO₂"),
        (r"10{\up6 4} CFU", "10⁴ CFU"),
        (r"for \strike 14\strike0 28 days", "for 28 days"),
        (r"for {\deleted 14}{\revised 28}{\deleted\par} days", "for 28 days"),
        (r"caf\'e9 {\f2 \'e4\'e0} {\f3 \'95\\}", "café да 表"),
        (r"\u8722?20 {\uc2\u176\'81\'8bC} \uc0\u-10179\u-8694 x", "−20 °C 😊x"),
        ("Zoë \\'e9 ℃ 😊", "Zoë é ℃ 😊"),
        (r"non\_stop\~\{a\}\emdash b\-c", "non-stop {a}—bc"),
        (r"a{\pict\bin3 }}}}b{\*\unknown c}", "ab"),
        (form(r"\fftype1\ffres25\ffdefres0") + " Insured.", "Not ticked: Insured."),
        (form(r"\fftype1\ffres1\ffdefres0") + " Insured.", "Ticked: Insured."),
        ("Risk: " + form(r"\fftype2\ffres1{\*\ffl Low}{\*\ffl High}"), "Risk: High"),
        (
            r"Over {\mmath{\*\moMath{\msSup{\me{\f0 {\mr 10}}}{\msup{\f0\mr\msty2 4}}}}{\mmathPict{\pict 00}}}",
            "Over 10⁴",
        ),
    ],
)
def test_text_is_read_as_it_shows(body, expected):
    assert texts(rtf(body)) == [expected]


def test_what_is_not_content_is_skipped_with_a_reason():
    document = rtf(
        r"{\header HR-04{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv DRAFT}}}}\par}{\footer Page 1\par}"
        r"Open.{\v  Code 4471.}{\*\annotation Really?}\par{\cf1 Key under mat.}\par\pard\cbpat2{\cf1 On blue.}\par"
    )
    assert texts(document) == ["Open.", "On blue."]
    assert set(skips(document)) == {
        ("page header", "HR-04"),
        ("watermark", "DRAFT"),
        ("hidden", "Code 4471."),
        ("comment", "Really?"),
        ("hidden", "Key under mat."),
        ("page footer", "Page 1"),
    }
    assert texts(rtf(r"Open.{\v  Code 4471.}", with_hidden=True)) == ["Open. Code 4471."]


def test_styles_lists_notes_and_links_keep_their_structure():
    document = rtf(
        r"\pard\s15 Terms\par\pard\s1 Payment\par"
        r"{\listtext 7.\tab}\pard\ls1 Pay now{\super\chftn}{\footnote\pard\chftn Or later.}.\par"
        r"{\listtext (a)\tab}\pard\ls1\ilvl1 By card.\par"
        r"{\pntext\f1\'b7\tab}\pard See "
        r'{\field{\*\fldinst HYPERLINK "https://example.org"}{\fldrslt the {\b desk}}}.\par'
    )
    assert (document.title, headings(document)) == ("Terms", [(1, "Terms"), (1, "Payment")])
    assert items(document) == [(1, 7, "Pay now."), (2, 1, "By card."), (1, None, "See the desk.")]
    assert [block.label for block in document.blocks if block.label] == ["7.", "(a)"]
    assert cited(document, "Or later") == "paragraph 3"
    assert document.blocks[-2].links == (("the desk", "https://example.org"),)


def test_a_footnote_parts_no_list_from_its_lead_in():
    item = r"{\listtext\bullet}\pard\ls1 "
    lead_in = r"These are banned{\footnote Since May.}:\par "
    document = rtf(rf"{lead_in}{item}Pets{{\footnote Even fish.}}\par {item}Wine\par\pard Ask.")
    assert texts(document) == ["These are banned:", "Pets", "Wine", "Since May.", "Even fish.", "Ask."]


def row(definition, *cells):
    return rf"\trowd{definition}\pard\intbl " + "".join(rf"{cell}\cell " for cell in cells) + r"\row"


def test_empty_and_merged_cells_keep_their_columns():
    document = rtf(
        row(r"\trhdr\cellx1000\cellx2000\cellx3000", "Site", "Hours", "Fee")
        + row(r"\cellx1010\cellx2000\clvmgf\cellx3000", "North", "", "900")
        + row(r"\cellx990\cellx2000\clvmrg\cellx3000", "South", "2", "")
        + row(r"\cellx2000\cellx3000", "Both", "5")
        + r"\pard After.\par"
    )
    assert [cells for _, cells in rows(document)] == [
        ("North", "", "900"),
        ("South", "2", "900"),
        ("Both", "Both", "5"),
    ]
    assert texts(document)[-1] == "After."


def test_a_table_in_a_cell_is_read_once():
    inner = (
        r"\pard\intbl\itap2 Fee\nestcell 9\nestcell{\*\nesttableprops\trowd\cellx5\cellx9\nestrow}{\nonesttables\par}"
    )
    assert texts(rtf(row(r"\cellx2000", inner + r"\pard\intbl Below."))) == ["Fee | 9", "Below."]


def test_a_box_that_was_saved_without_its_state_holds_the_source():
    assert rtf(r"{\field{\*\fldinst { FORMCHECKBOX }}{\fldrslt {}}} Insured.").holds


def test_a_list_that_only_its_style_indents_is_nested():
    document = rtf(r"{\listtext\bullet}\pard\ls1 Animals, except:\par{\listtext\bullet}\pard\s16\ls2 Guide dogs\par")
    assert items(document) == [(1, None, "Animals, except:"), (2, None, "Guide dogs")]


def test_an_embedded_object_holds_the_source():
    assert "embedded object" in rtf(r"Fees:{\object{\*\objclass Excel.Sheet}{\*\objdata 00}{\result x}}").holds[0]


@pytest.mark.parametrize(("body", "cause"), [("{Cut short", "cut short"), ("{" * 500, "nested")])
def test_a_broken_file_says_why(body, cause):
    with pytest.raises(Unreadable, match=cause):
        rtf(body)


def test_the_content_outranks_the_name_and_a_stray_brace_loses_nothing():
    assert texts(read("a.doc", rb"{\rtf1 One.\par} Two.}")) == ["One.", "Two."]
    assert texts(read("a.rtf", b"Only text.")) == ["Only text."]
