"""What OpenDocument's form controls show, and those that it keeps from a Word file."""

from sources.readers.docx.package import integer
from sources.readers.looks import box
from sources.readers.xml import Xml


def shown_by_control(control: Xml) -> str | None:
    """It is empty if the control is not filled in, and None for one that holds no value, such as a button."""
    if control.tag == "checkbox":
        # A file leaves the current state out when it is "unchecked", whatever the state at first was.
        return box(control.get("current-state") == "checked")
    if control.tag == "radio":
        return box(control.get("current-selected") == "true")
    if control.tag == "listbox":
        options = control.findall("option[@current-selected='true']") or control.findall("option[@selected='true']")
        return ", ".join(option.get("label", "") for option in options)
    if control.tag in ("text", "textarea", "formatted-text", "combobox", "number", "date", "time"):
        return control.get("current-value") or control.get("value", "")
    return None


def shown_by_field(field: Xml) -> str | None:
    settings = [(setting.get("name"), setting.get("value", "")) for setting in field.iterfind("param")]
    if field.get("type", "").endswith("FORMCHECKBOX"):
        return box(dict(settings).get("Checkbox_Checked") == "true")
    if field.get("type", "").endswith("FORMDROPDOWN"):
        entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
        chosen = integer(dict(settings).get("Dropdown_Selected"), 0)
        return "".join(entries[chosen : chosen + 1])
    return None
