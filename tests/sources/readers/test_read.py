import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.document import CELL_SEPARATOR, Kind, Unreadable
from sources.readers import read
from tests.sources.readers.compound_files import compound_file
from tests.sources.readers.helpers import parse, texts, zipped

NAMES = ["a.md", "a.txt", "a.html", "a.csv", "a.rst"]
FRAGMENTS = [
    *"<p> </p> <li> <ol> <table> </table> <tr> <td> <th> <dl> <dt> <dd> <pre> <h2> <b> </b> <br> <nav> <sup>".split(),
    *'<!-- --> ** ~~ ` ``` | [ ] ](/x) [[ ]] {% %} {{ }} --- &#0; &#xd800; &amp; word A: 1 . • \\ " >'.split(),
    *["\n", "\n\n", " ", "    ", "- ", "1. ", "# ", "|-|-|\n", "<a href=x>", "<td rowspan=2 colspan=2>"],
    *["e", "\u0301", "\u200b", "\u200d", "\x00", "\ufdd0", "\xa0", "年", "\x1c"],
    *[",", ";", "::", ".. note:: ", "=====\n", ":ref:`a`", "|a|"],
]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", b"", "blank"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "blank"),
        ("a.html", b"<html><body></body></html>", "blank"),
        ("a.pdf", b"%PDF-1.7 and no more", "damaged"),
        ("a.pdf", b"words", "damaged"),
        ("a.docx", b"PK\x03\x04 and no more", "damaged"),
        ("a.exe", b"a,b\n1,2", "Markdown.*PDF"),
        ("a.xlsx", b"PK\x03\x04\x00", "damaged"),
        pytest.param("a.xlsx", zipped({"a.txt": "Text."}), "damaged", id="xlsx"),
        pytest.param("a.pptx", zipped({"a.txt": "Text."}), "damaged", id="pptx"),
        pytest.param("a.epub", zipped({"a.txt": "Text."}), "damaged", id="epub"),
        pytest.param("a.jar", zipped({"a.txt": "Text."}), r"\.jar files are not supported", id="jar"),
        pytest.param("a.xlsx", compound_file({"EncryptedPackage": b"x"}), "password", id="encrypted"),
        pytest.param("a.xlsx", compound_file({"Workbook": b"x"}), "damaged.*Excel", id="xls"),
        pytest.param("a.vsd", compound_file({"VisioDocument": b"x"}), "not supported", id="visio"),
        ("a.srt", b"No cues.", "no captions"),
        ("a.json", b'{"a": 1,\n"b" 2}', "Line 2"),
        pytest.param("a.json", b"[" * 101 + b"]" * 101, "100 deep", id="deep"),
        pytest.param("a.json", b"[" * 100_000, "100 deep", id="deeper"),
        ("a.txt", bytes(range(256)), "binary.*Markdown"),
    ],
)
def test_an_unreadable_file_says_why(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, data)


@pytest.mark.parametrize("name", ["README", "Minutes 3.1", "v1.a/notes"])
def test_text_without_an_extension_is_read(name):
    assert texts(parse(name, "Hello.")) == ["Hello."]


def test_a_web_page_is_html_whatever_its_name():
    assert texts(parse("a.txt", "<!DOCTYPE html><p>Hello.")) == ["Hello."]


@pytest.mark.parametrize(
    ("name", "source", "text"),
    [
        ("talk.txt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHello.", "Hello."),
        ("message", "MIME-Version: 1.0\n\nHello.", "Hello."),
        ("export", '{"greeting": "Hello."}', "greeting: Hello."),
        ("report.xls", "<html><p>Hello.", "Hello."),
    ],
)
def test_content_outranks_the_name(name, source, text):
    assert texts(parse(name, source)) == [text]


def test_reading_text_loads_no_other_format_s_library():
    code = (
        "import sys, sources.readers as r; r.read('a.txt', b'a'); print({'lxml', 'pypdfium2', 'yaml'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("name", NAMES[:-1])  # reStructuredText has a limit on lines instead
@pytest.mark.parametrize("unit", ["<a ", "{% ", "{{", "<!--", "[[a", " ", "&a", "\u0301\u0316"])
def test_a_long_line_of_unclosed_markup_is_read(name, unit):
    assert parse(name, "a " + unit * (30_000 // len(unit)) + " a").blocks[0].text.startswith("a")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(NAMES), st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_markup_gives_clean_marked_blocks(name, source):
    try:
        document = parse(name, source)
    except Unreadable:
        return
    for block in document.blocks:
        assert block.text.strip()
        assert unicodedata.is_normalized("NFC", block.text)
        assert not set(block.text) & set("\0\u200b\ufdd0\ufdd1\ud800")
        if block.cells:
            assert block.text == CELL_SEPARATOR.join(block.cells)
            assert len(block.columns) in (0, len(block.cells))
        elif block.kind is not Kind.CODE:
            assert block.text == " ".join(block.text.split())
        offsets = [mark.offset for mark in block.marks]
        assert offsets[0] == 0
        assert offsets == sorted(set(offsets))
        assert all(mark.offset < len(block.text) and 0 < mark.number <= source.count("\n") + 1 for mark in block.marks)
        assert all(link.label in block.text for link in block.links)
        assert bool(block.reason) == (block.kind is Kind.SKIPPED)
        assert block.level >= (block.kind in (Kind.ITEM, Kind.HEADING))


@pytest.mark.parametrize("name", NAMES)
def test_colour_codes_and_padding_leave_no_trace(name):
    assert texts(parse(name, "All \x1b[32mtests\x1b[0m passed\0 today.")) == ["All tests passed today."]
