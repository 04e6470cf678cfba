"""The XML parts inside a .docx."""

import posixpath
from typing import NamedTuple

from sources.document import damaged
from sources.readers.xml import Xml, parse_xml
from sources.readers.zipped import Zipped


class Relationship(NamedTuple):
    kind: str
    target: str


class PackagePart(NamedTuple):
    root: Xml
    relations: dict[str, Relationship]


class Package:
    def __init__(self, data: bytes) -> None:
        self._zipped = Zipped(data)
        main = (relation.target for relation in self._relations("").values() if relation.kind == "officeDocument")
        document = self._part(next(main, "word/document.xml"))
        if document is None or document.root.find("body") is None:
            raise damaged("Word")
        self.document = document

    def related(self, kind: str) -> list[PackagePart]:
        paths = dict.fromkeys(relation.target for relation in self.document.relations.values() if relation.kind == kind)
        return [part for path in paths if (part := self._part(path))]

    def target(self, part: PackagePart, identifier: str) -> tuple[str, bytes]:
        """The path and the content of a file that a part refers to. Each is given once, and is then empty."""
        relation = part.relations.pop(identifier, None)
        return (relation.target, self._zipped.get(relation.target) or b"") if relation else ("", b"")

    def _part(self, path: str) -> PackagePart | None:
        root = self._parse(path)
        return None if root is None else PackagePart(root, self._relations(path))

    def _relations(self, path: str) -> dict[str, Relationship]:
        folder, name = posixpath.split(path)
        root = self._parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        relations = {}
        for node in [] if root is None else root:
            kind, target = node.get("Type", "").rpartition("/")[2], node.get("Target", "")
            if kind != "hyperlink":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            relations[node.get("Id", "")] = Relationship(kind, target)
        return relations

    def _parse(self, path: str) -> Xml | None:
        data = self._zipped.get(path)
        return None if data is None else parse_xml(data)


def value(node: Xml | None, path: str, attribute: str = "val") -> str | None:
    """The `val` of the element at `path`: "" if it has none, and None if there is no such element."""
    found = None if node is None else node.find(path)
    return None if found is None else found.get(attribute, "" if attribute == "val" else None)


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def is_on(text: str | None) -> bool:
    return text not in (None, "0", "false", "off")
