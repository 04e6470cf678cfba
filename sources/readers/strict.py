"""Strict Open XML, which differs from the usual kind in its namespaces. Libraries know only the usual ones."""

import re
from io import BytesIO
from zipfile import ZipFile

from sources.readers.zipped import Zipped

_STRICT = b"http://purl.oclc.org/ooxml/"
_NAME = re.compile(rb"""(?<==["'])""" + re.escape(_STRICT) + rb"(\w++)/([\w/]++)")
_RENAMED = {b"extendedProperties": b"extended-properties", b"customProperties": b"custom-properties"}


def as_transitional(data: bytes) -> bytes:
    """An Office file in the usual namespaces. One that has them already is returned as it is."""
    zipped = Zipped(data)
    if _STRICT not in (zipped.get("_rels/.rels") or b""):
        return data
    with ZipFile(output := BytesIO(), "w") as archive:
        for path, entry in zipped.entries.items():
            content = zipped.read(entry)
            is_xml = path.endswith((".xml", ".rels"))
            archive.writestr(entry.filename, _NAME.sub(_usual_name, content) if is_xml else content)
    return output.getvalue()


def _usual_name(name: re.Match[bytes]) -> bytes:
    path = b"/".join(_RENAMED.get(step, step) for step in name[2].split(b"/"))
    return b"http://schemas.openxmlformats.org/%s/2006/%s" % (name[1], path)
