"""What mail servers add to every message. It is not what the sender says."""

from collections.abc import Iterator, Sequence

import regex

from sources.document import Block, Kind
from sources.language.english import mail as english
from sources.language.sentences import split_sentences
from sources.readers.outline.blocks import cut

_NOTICE = regex.compile(english.NOTICE, regex.I)
_SMALL_PRINT = regex.compile(english.SMALL_PRINT, regex.I)
_TITLE = regex.compile(english.NOTICE_TITLE, regex.I)


def without_disclaimers(blocks: Sequence[Block]) -> Iterator[Block]:
    """A notice speaks of the message itself. Small print counts only beside one, since a rule may use its words."""
    is_in_notice = has_message = False
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind not in (Kind.PARAGRAPH, Kind.HEADING):
            yield block
        elif _TITLE.fullmatch(block.text) and following and _NOTICE.search(following.text):
            yield _skipped(block)
        elif is_in_notice or _NOTICE.search(block.text):
            parts = list(_parted(block))
            has_message |= parts[0].kind is not Kind.SKIPPED
            # What follows a warning at the top is the message.
            is_in_notice = has_message and parts[-1].kind is Kind.SKIPPED
            yield from parts
        else:
            has_message = True
            yield block


def _parted(block: Block) -> Iterator[Block]:
    """Plain text may run from the message into its notice with no empty line."""
    sentences = split_sentences(block.text)
    found = [span for span in sentences if any(p.search(block.text[slice(*span)]) for p in (_NOTICE, _SMALL_PRINT))]
    if not found:
        yield block
        return
    start, end = found[0][0], found[-1][1]
    if start:
        yield cut(block, 0, len(block.text[:start].rstrip()))
    yield _skipped(cut(block, start, end))
    if rest := block.text[end:].lstrip():
        yield cut(block, len(block.text) - len(rest))


def _skipped(block: Block) -> Block:
    return Block(Kind.SKIPPED, block.text, marks=block.marks, reason="disclaimer")
