"""What was typed or ticked in a form, which a PDF keeps apart from the text of its pages."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as raw

from sources.readers.spans import clean

_UNTICKED = ("", "Off")


def filled_fields(document: Any, page: Any) -> list[str]:
    """Each as "Label: value". The document's forms must have been set up before the page was opened."""
    fields = []
    for index in range(raw.FPDFPage_GetAnnotCount(page) if document.formenv else 0):
        field = raw.FPDFPage_GetAnnot(page, index)
        if field and raw.FPDFAnnot_GetSubtype(field) == raw.FPDF_ANNOT_WIDGET:
            value = _string(raw.FPDFAnnot_GetFormFieldValue, document, field)
            label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, document, field)
            label = label or _string(raw.FPDFAnnot_GetFormFieldName, document, field)
            if value not in _UNTICKED:
                fields.append(f"{label.removesuffix(':')}: {value}" if label else value)
        raw.FPDFPage_CloseAnnot(field)
    return list(dict.fromkeys(fields))  # each radio button reports its group's value


def _string(get: Callable[..., int], document: Any, field: Any) -> str:
    buffer = ctypes.create_string_buffer(get(document.formenv, field, None, 0))
    get(document.formenv, field, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return clean(buffer.raw.decode("utf-16-le", "ignore"))
