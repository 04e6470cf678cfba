"""Builds one document from parts that each count their own pages, rows or lines."""

from collections.abc import Iterable
from dataclasses import replace

from sources.document import Block, Division, Mark, Unit


class Parts:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.parts: list[Division] = []
        self._next = 0

    def add(self, name: str, unit: Unit, blocks: Iterable[Block], inner: Iterable[Division] = ()) -> None:
        """Add blocks as one part of the file. `inner` are the parts that they already have."""
        base = self._next
        self.parts.append(Division(base, name, unit))
        self.parts += (
            Division(base + part.base, ", ".join(filter(None, (name, part.name))), part.unit) for part in inner
        )
        self._next = self.parts[-1].base + 1
        for block in blocks:
            if base:
                block = replace(block, marks=tuple(Mark(mark.offset, base + mark.number) for mark in block.marks))
            self._next = max(self._next, *(mark.number + 1 for mark in block.marks))
            self.blocks.append(block)
