"""The XML parts inside a .docx, opened with limits."""

import posixpath
import zlib
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from sources.document import Unreadable

Xml = etree._Element

MAX_XML_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 2**30
_DAMAGED = "The file is damaged, or is not a Word file despite its name."
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError, OverflowError)


class Relation(NamedTuple):
    kind: str
    target: str


class Part(NamedTuple):
    root: Xml
    relations: dict[str, Relation]


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = ZipFile(BytesIO(data))
        except _ZIP_ERRORS as error:
            raise Unreadable(_DAMAGED) from error
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._zip.infolist()}
        self._allowance = MAX_XML_BYTES
        if sum(entry.file_size for entry in self._entries.values()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"The Word file is too large: it unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB.")
        main = (relation.target for relation in self._relations("").values() if relation.kind == "officeDocument")
        document = self._part(next(main, "word/document.xml"))
        if document is None or document.root.find("body") is None:
            raise Unreadable(_DAMAGED)
        self.document = document

    def related(self, kind: str) -> list[Part]:
        paths = dict.fromkeys(relation.target for relation in self.document.relations.values() if relation.kind == kind)
        return [part for path in paths if (part := self._part(path))]

    def _part(self, path: str) -> Part | None:
        root = self._parse(path)
        return None if root is None else Part(root, self._relations(path))

    def _relations(self, path: str) -> dict[str, Relation]:
        folder, name = posixpath.split(path)
        root = self._parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        relations = {}
        for node in [] if root is None else root:
            kind, target = node.get("Type", "").rpartition("/")[2], node.get("Target", "")
            if kind != "hyperlink":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            relations[node.get("Id", "")] = Relation(kind, target)
        return relations

    def _parse(self, path: str) -> Xml | None:
        if not (entry := self._entries.get(path.lower())):
            return None
        if entry.flag_bits & 1:
            raise Unreadable("The Word file is protected by a password. Save a copy without one and upload that.")
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unreadable(_DAMAGED)
        self._allowance -= entry.file_size
        if self._allowance < 0:
            raise Unreadable(f"The Word file is too large: its text unpacks to over {MAX_XML_BYTES // 2**20} MB.")
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            # Reading only the declared size keeps an entry that lies about it from unpacking further.
            with self._zip.open(entry) as stream:
                root = etree.fromstring(stream.read(entry.file_size), parser)
            _drop_namespaces(root)
        except (*_ZIP_ERRORS, etree.XMLSyntaxError) as error:
            raise Unreadable(_DAMAGED) from error
        return root


def _drop_namespaces(root: Xml) -> None:
    """Strict and transitional files use the same names in different namespaces."""
    for node in root.iter(etree.Element):
        node.tag = str(node.tag).rpartition("}")[2]
        if attributes := node.items()[:50]:
            node.attrib.clear()
            for name, text in attributes:
                node.set(name.rpartition("}")[2], text)


def value(node: Xml | None, path: str) -> str | None:
    """The `val` of the element at `path`: "" if it has none, and None if there is no such element."""
    found = None if node is None else node.find(path)
    return None if found is None else found.get("val", "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def is_on(text: str | None) -> bool:
    return text not in (None, "0", "false", "off")
