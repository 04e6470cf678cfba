"""What the uploader must be told of a Word file: notes, and holds for what cannot be interpreted."""

from sources.readers.docx.package import Package
from sources.readers.spans import Look
from sources.readers.xml import Xml


class Remarks:
    def __init__(self, package: Package) -> None:
        root = package.document.root
        has_tracked_changes = next(root.iter("ins", "del", "moveTo"), None) is not None
        self.notes = ["Tracked changes were read as if accepted."] if has_tracked_changes else []
        self.holds: list[str] = []
        pages = [root, *(header.root for header in package.related("header"))]
        is_behind = "boolean(.//anchor[@behindDoc='1' or @behindDoc='true'] | background[@color!='FFFFFF'])"
        self._has_backdrop = any(page.xpath(is_behind) for page in pages)

    def meet(self, node: Xml) -> None:
        """Call this for each node that gives no text."""
        if node.tag == "OLEObject" and node.get("ProgID", "").startswith(("Equation", "MathType")):
            self.holds.append("An equation in the old Equation Editor's format was not read. Convert it in Word.")
        elif node.tag == "OLEObject" and node.get("DrawAspect") == "Icon":
            self.notes.append("A file that is attached as an icon was not read. Upload it on its own.")
        elif node.tag == "OLEObject":
            self.holds.append("An embedded object, such as a sheet or a drawing, shows content that was not read.")
        elif node.tag == "control":
            self.holds.append("Trail cannot tell how the ActiveX controls in this form are ticked or filled in.")
        elif node.tag == "subDoc":
            self.holds.append("Parts of this master document are in other files, which were not read.")
        elif node.tag == "chart":
            self.notes.append("The values in charts were not read.")

    def look_of_white_text(self) -> Look:
        if not self._has_backdrop:
            return Look.HIDDEN
        self.holds.append("Some text is white, and Trail cannot tell whether it shows against a picture or is hidden.")
        return Look.PLAIN
