"""What Word's form fields and content controls show."""

from sources.readers.docx.package import integer, is_on, value
from sources.readers.looks import box
from sources.readers.xml import Xml


def is_placeholder(node: Xml) -> bool:
    """A control that nobody has filled in shows a prompt."""
    return node.tag == "sdt" and is_on(value(node, "sdtPr/showingPlcHdr")) and node.find("sdtPr/checkbox") is None


def shown_by_field(start: Xml) -> str | None:
    """For a box or a drop-down list. Any other field has what it shows as text."""
    if (checkbox := start.find("ffData/checkBox")) is not None:
        state = value(checkbox, "checked")
        return box(is_on(value(checkbox, "default") if state is None else state))
    if (choices := start.find("ffData/ddList")) is not None:
        entries = [entry.get("val", "") for entry in choices.iterfind("listEntry")]
        chosen = integer(value(choices, "result") or value(choices, "default"), 0)
        return entries[chosen] if chosen < len(entries) else ""
    return None


def draw_boxes(root: Xml) -> None:
    """Give each box control the sign for its state, since its author may have chosen any sign in any font."""
    for control in root.iterfind(".//sdt/sdtPr/checkbox/../.."):
        sign = next(control.iter("t", "sym"), None)
        if sign is not None:
            rest = (sign.text or "").lstrip()[1:].lstrip("\ufe0e\ufe0f")
            sign.tag, sign.text = "t", box(is_on(value(control, "sdtPr/checkbox/checked"))) + rest
