import pytest

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.helpers import cited, texts, zipped

BOOK = {
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
    "b/book.opf": """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:title>Handbook</dc:title></metadata>
        <manifest><item id="a" href="pay%20day.xhtml"/><item id="b" href="leave.xhtml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>""",
    "b/pay day.xhtml": '<html>\n<p>Pay is monthly.</p><aside epub:type="footnote">Or weekly.</aside></html>',
    "b/leave.xhtml": "<html><head><title/></head><body><h1>Leave</h1></body></html>",
}


def test_chapters_are_read_in_the_order_of_the_spine():
    document = read("book.zip", zipped(BOOK))
    assert (document.title, texts(document)) == ("Handbook", ["Leave", "Pay is monthly.", "Or weekly."])
    assert cited(document, "monthly") == "pay day.xhtml, line 2"


def test_a_locked_book_is_refused():
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="b/leave.xhtml"/></encryption>'}
    with pytest.raises(Unreadable, match="DRM"):
        read("a.epub", zipped(BOOK | lock))
