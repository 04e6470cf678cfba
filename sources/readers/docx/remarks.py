"""What the uploader must be told of a Word file."""

from sources.readers import word_processors
from sources.readers.docx.package import Package
from sources.readers.word_processors import Remarks
from sources.readers.xml import Xml


def remarks_on(package: Package) -> Remarks:
    root = package.document.root
    pages = [root, *(header.root for header in package.related("header"))]
    is_behind = "boolean(.//anchor[@behindDoc='1' or @behindDoc='true'] | background[@color!='FFFFFF'])"
    return Remarks(
        has_tracked_changes=next(root.iter("ins", "del", "moveTo"), None) is not None,
        has_backdrop=any(page.xpath(is_behind) for page in pages),
    )


def remark_on(node: Xml, remarks: Remarks) -> None:
    """Call this for each node that gives no text."""
    if node.tag == "OLEObject" and node.get("ProgID", "").startswith(("Equation", "MathType")):
        remarks.holds.append(word_processors.OLD_EQUATION)
    elif node.tag == "OLEObject" and node.get("DrawAspect") == "Icon":
        remarks.notes.append("A file that is attached as an icon was not read. Upload it on its own.")
    elif node.tag == "OLEObject":
        remarks.holds.append(word_processors.EMBEDDED_OBJECT)
    elif node.tag == "control":
        remarks.holds.append("Trail cannot tell how the ActiveX controls in this form are ticked or filled in.")
    elif node.tag == "subDoc":
        remarks.holds.append("Parts of this master document are in other files, which were not read.")
    elif node.tag == "chart":
        remarks.notes.append(word_processors.CHARTS)
