"""What a PDF keeps apart from the text of its pages: links, the fields of a form, comments and markings."""

import ctypes
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from sources.readers.pdf.boxes import TickBox
from sources.readers.pdf.model import Box, Extra, Remark, unplaced
from sources.readers.spans import Anchor, Look, clean

_MOST_LINKS = 500
_MOST_AREAS = 500  # Of one annotation.
_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
# A pop-up only shows its parent's comment.
_SILENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_STAMPS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
_STANDARD_STAMP = re.compile(r"(?:SB)?((?:[A-Z][a-z]+)+)")


class LinkArea(NamedTuple):
    box: Box
    anchor: Anchor


class Typed(NamedTuple):
    """Text that was typed onto the page afterwards."""

    text: str
    box: Box


@dataclass
class Annotations:
    links: list[LinkArea] = field(default_factory=list)
    boxes: list[TickBox] = field(default_factory=list)
    typed: list[Typed] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    redacted: list[Box] = field(default_factory=list)
    overlays: list[Box] = field(default_factory=list)  # Those that may cover the page's text.
    remarks: set[Remark] = field(default_factory=set)


def read_annotations(document: Any, page: Any) -> Annotations:
    """The document's forms must have been set up before the page was opened."""
    found = Annotations(links=_links(document, page))
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            look = Look.HIDDEN if raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN else Look.PLAIN
            if kind == raw.FPDF_ANNOT_WIDGET:
                _read_field(document.formenv, annotation, look, found)
            elif kind not in _SILENT:
                _read_marking(annotation, kind, look, found)
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def _read_field(form: Any, widget: Any, look: Look, found: Annotations) -> None:
    if not form:
        return
    label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    label = (label or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)).removesuffix(":")
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES and not look:
        if kind == raw.FPDF_FORMFIELD_RADIOBUTTON:
            label = f"{label}, {_string(raw.FPDFAnnot_GetFormFieldExportValue, form, widget)}"
        found.boxes.append(TickBox(_rectangle(widget), bool(raw.FPDFAnnot_IsChecked(form, widget)), label or "Box"))
    elif value := _chosen(form, widget) or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget):
        extra = Extra(unplaced(f"{label}: {value}" if label else value, look))
        found.extras += [extra] * (extra not in found.extras)


def _chosen(form: Any, widget: Any) -> str:
    """A list shows the labels of its choices, and stores their codes."""
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = (at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at))
    return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)


def _read_marking(annotation: Any, kind: int, look: Look, found: Annotations) -> None:
    text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if not look:
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += _areas(annotation)
        elif kind == raw.FPDF_ANNOT_REDACT:
            found.redacted += _areas(annotation)
        else:
            found.overlays.append(_rectangle(annotation))
    if kind in _STAMPS:
        name = _STANDARD_STAMP.fullmatch(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Name"))
        if text := text or (re.sub(r"\B(?=[A-Z])", " ", name[1]) if name else ""):
            found.extras.append(Extra(unplaced(text, look | Look.WATERMARK)))
    elif text and kind == raw.FPDF_ANNOT_FREETEXT:
        if look:
            found.extras.append(Extra(unplaced(text, look)))
        else:
            found.typed.append(Typed(text, _rectangle(annotation)))
    elif text:
        found.extras.append(Extra(unplaced(text), "comment"))
        found.remarks.add(Remark.PROPOSED_WORDING if kind == raw.FPDF_ANNOT_CARET else Remark.COMMENTED)


def _rectangle(annotation: Any) -> Box:
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    return Box.around([(box.left, box.top), (box.right, box.bottom)])


def _areas(annotation: Any) -> list[Box]:
    """A marking that runs over several lines has an area on each."""
    areas = []
    for index in range(min(raw.FPDFAnnot_CountAttachmentPoints(annotation), _MOST_AREAS)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        areas.append(Box.around([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]))
    return areas or [_rectangle(annotation)]


def _string(get: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return clean(buffer.raw.decode("utf-16-le", "ignore"))


def _links(document: Any, page: Any) -> list[LinkArea]:
    links: list[LinkArea] = []
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while len(links) < _MOST_LINKS and raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        action, box = raw.FPDFLink_GetAction(link), raw.FS_RECTF()
        length = raw.FPDFAction_GetURIPath(document, action, None, 0) if action else 0
        if length > 1 and raw.FPDFLink_GetAnnotRect(link, box):
            buffer = ctypes.create_string_buffer(length)
            raw.FPDFAction_GetURIPath(document, action, buffer, length)
            target = buffer.value.decode(errors="replace")
            # A link that wraps is stored once for each of its lines.
            same = links and links[-1].anchor.target == target
            area = Box.around([(box.left, box.top), (box.right, box.bottom)])
            links.append(LinkArea(area, links[-1].anchor if same else Anchor(target)))
    return links
