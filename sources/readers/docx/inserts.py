"""What a Word file shows from parts of other kinds: inserted files and diagrams."""

from dataclasses import replace
from pathlib import PurePosixPath

from sources.document import Mark, Unreadable
from sources.readers import EXTENSIONS, read_with
from sources.readers.docx.package import Package, PackagePart
from sources.readers.options import Options
from sources.readers.tree import Element, TextNode
from sources.readers.word_processors import Remarks
from sources.readers.xml import Xml, parse_xml


def inserted_file(path: str, content: bytes, number: int, options: Options, remarks: Remarks) -> Element:
    """Programs that write Word files often put in a web page or another document, for Word to convert on opening."""
    extension = PurePosixPath(path).suffix.lower()
    if extension not in EXTENSIONS:
        extension = ".html" if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") else ""
    try:
        document = read_with(f"inserted{extension}", content, options.inside())
    except Unreadable as cause:
        remarks.holds.append(f"A file that is inserted at paragraph {number} was not read. {cause.brief}")
        return Element("div", number)
    remarks.notes += document.notes
    remarks.holds += document.holds
    return Element("div", number, blocks=tuple(replace(block, marks=(Mark(0, number),)) for block in document.blocks))


def diagram(package: Package, part: PackagePart, reference: Xml, number: int) -> Element:
    """The text of SmartArt, as a list."""
    _, content = package.target(part, reference.get("dm", ""))
    listed = Element("ul", number)
    for paragraph in parse_xml(content).iter("p") if content else ():
        text = "".join(piece.text or " " for piece in paragraph.iter("t", "br"))
        listed.children.append(Element("li", number, children=[TextNode(text, number)]))
    return listed
