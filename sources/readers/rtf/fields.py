"""What RTF's form fields and equations show. Both are Word's, in another syntax."""

from lxml import etree

from sources.readers.docx.equations import linear
from sources.readers.looks import box
from sources.readers.rtf.definitions import Definitions
from sources.readers.rtf.groups import Group
from sources.readers.spans import clean
from sources.readers.symbols import UNKNOWN
from sources.readers.xml import Xml

_BOX, _DROP_DOWN = 1, 2
_AS_BY_DEFAULT = 25


def shown_by_form(field: Group, definitions: Definitions) -> str | None:
    """For a box or a drop-down list. Any other field has what it shows as text."""
    for form in field.find_all("formfield"):
        settings = {word: value for group in (form, *form.groups()) for word, value in group.settings.items()}
        result = settings.get("ffres", _AS_BY_DEFAULT)
        chosen = (settings.get("ffdefres") if result == _AS_BY_DEFAULT else result) or 0
        if settings.get("fftype") == _BOX:
            return box(bool(chosen))
        if settings.get("fftype") == _DROP_DOWN:
            return "".join(entry.text(definitions.encoding) for entry in form.find_all("ffl")[chosen : chosen + 1])
    # LibreOffice saves a box without its state.
    return UNKNOWN if any("FORMCHECKBOX" in each.text() for each in field.find_all("fldinst")) else None


def equation(group: Group, definitions: Definitions) -> str:
    _add_parts(group, root := etree.Element("oMath"), definitions)
    return linear(root, lambda run: run.get("val", ""))


def _add_parts(group: Group, into: Xml, definitions: Definitions) -> None:
    """Each control word is the name of Word's element, after an "m". Formatting may come before it."""
    for inner in group.groups():
        name = inner.name if inner.name.startswith("m") else "mr" if "mr" in inner.settings else ""
        if inner.name == "mmathPict" or inner.settings.get("deleted", 0) != 0:
            continue
        if len(name) > 1:
            node = etree.SubElement(into, name[1:], val=clean(inner.text(definitions.encoding)))
            _add_parts(inner, node, definitions)
        else:
            _add_parts(inner, into, definitions)
