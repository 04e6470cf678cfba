"""Which edition of a document a file is, by what it states and by its name."""

from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from sources.dating import values_of
from sources.details import details_of, furniture_of, version_key
from sources.document import Document
from sources.language.english.control import STAGES, STANDING_KINDS, VERSION_NUMBER

_NUMBER_IN_NAME = regex.compile(r"\b(?:v|ver|version|rev|revision|edition)\.? ?(\d{1,3}(?:[. ]\d{1,2}\b){0,2})\b")
_COPY_NUMBER = regex.compile(r"\((\d{1,2})\)|(?<=\b(?:draft|final|copy)) (\d{1,2})\b")
_DAY_IN_NAME = regex.compile(r"\b(?:19|20)\d\d(?: ?\d\d){0,2}\b")


class FileName(NamedTuple):
    """`Policy_v2_final.docx` is the document "policy.docx", in version 2 and at the stage "final"."""

    document: str
    version: str
    stages: tuple[str, ...]
    order: tuple[tuple[int, ...], ...]  # A later edition's is greater.

    @classmethod
    def of(cls, name: str) -> "FileName":
        path = PurePosixPath(name)
        stem = regex.sub(r"[\s_,–—\[\]-]+|(?<=\p{Ll})(?=V\d)", " ", path.stem).lower()
        numbers, copies = _NUMBER_IN_NAME.findall(stem), _COPY_NUMBER.findall(stem)
        stem = _COPY_NUMBER.sub("", _NUMBER_IN_NAME.sub("", stem))
        days = []
        if regex.search(rf"\b(?:{STANDING_KINDS})\b", stem):
            days, stem = _DAY_IN_NAME.findall(stem), _DAY_IN_NAME.sub("", stem)
        words = regex.findall(r"[\w+#&]+", stem)
        # "New starters" is not an edition of "Starters", so only a name's last words count, and "Draft" before it.
        stages = [words.pop(0)] if words[:1] == ["draft"] else []
        while words and words[-1] in STAGES:
            stages.append(words.pop())
        version = numbers[-1].replace(" ", ".") if numbers else ""
        progress = sum(STAGES[stage] for stage in stages), *(int("".join(copy)) for copy in copies)
        order = version_key(" ".join(days)), version_key(version), progress
        document = str(path.parent / (" ".join(words) + path.suffix.lower())) if words else name
        return cls(document, version, tuple(stages), order)

    @property
    def is_draft(self) -> bool:
        return "draft" in self.stages and not {"approved", "signed"} & set(self.stages)


def version_in(document: Document) -> str:
    """Such as "2.1". It is empty if the document states none."""
    stated = values_of(["version"], document.front_matter)
    stated += [detail.value for detail in details_of(document) if detail.name == "version"]
    stated += [found for block in furniture_of(document) for found in regex.findall(r"\b[vV]\d\S*", block.text)]
    matches = (regex.match(VERSION_NUMBER, value, regex.I) for value in stated)
    return next((match["number"] for match in matches if match), "")
