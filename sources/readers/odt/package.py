"""The XML parts of an OpenDocument file. A flat file (.fodt) has them all in one."""

import posixpath

from sources.document import damaged, password_protected
from sources.readers.xml import Xml, parse_xml
from sources.readers.zipped import Zipped


class Package:
    def __init__(self, data: bytes) -> None:
        self._zipped = Zipped(data) if data.startswith(b"PK") else None
        if b"encryption-data" in self._get("META-INF/manifest.xml"):
            raise password_protected()
        self.content = parse_xml(self._get("content.xml") if self._zipped else data)
        self.styles = parse_xml(styles) if (styles := self._get("styles.xml")) else self.content
        if (body := self.content.find("body/text")) is None:
            raise damaged("OpenDocument")
        self.body = body

    def embedded(self, reference: Xml) -> Xml:
        """The content of a formula, chart or other object."""
        content = self._get(posixpath.normpath(f"{folder}/content.xml")) if (folder := reference.get("href")) else b""
        return parse_xml(content) if content else reference

    def _get(self, path: str) -> bytes:
        return (self._zipped.get(path) or b"") if self._zipped else b""
