"""Make each question of a FAQ the heading of its answer, however it was set."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from sources.document import Block, Kind
from sources.language.english import clauses as english
from sources.language.governing import heads_a_side
from sources.readers.outline.blocks import cut, sections
from sources.readers.prose import is_labelled

_QUESTION = regex.compile(rf"(?P<marker>{english.QUESTION_MARKER})?(?P<question>[^?？]{{2,200}}[?？])(?: |$)")
_ANSWER = regex.compile(rf"{english.ANSWER_MARKER}(?=\S)")


def head_answers(blocks: Sequence[Block]) -> list[Block]:
    result: list[Block] = []
    for heading, below in sections(blocks):
        if heading:
            asked = _QUESTION.fullmatch(heading.text)
            result.append(cut(heading, asked.start("question")) if asked and asked["marker"] else heading)
        questions = _questions(below, is_headed=bool(heading))
        is_in_a_faq = bool(heading and _QUESTION.fullmatch(heading.text))
        if is_in_a_faq:
            questions |= _answered_yes_or_no(below)
        lifted = 0  # An answer that was inside its question's item is inside no list now.
        for at, block in enumerate(below):
            if asked := questions.get(at):
                question = cut(block, *asked.span("question"))
                # Left under "Don't", the answer would be read as one more thing that is forbidden.
                is_the_next = at > 0 and heading and (heading.level > 1 if is_in_a_faq else heads_a_side(heading.text))
                level = heading.level + (not is_the_next) if heading else 2
                result.append(question.as_heading(level, block.label))
                lifted = block.level
                if asked.end() == len(block.text):
                    continue
                block = cut(block, asked.end())
            if lifted:
                block = replace(block, level=max(block.kind == Kind.ITEM, block.level - lifted))
            result.append(_without_marker(block) if result and result[-1].text.endswith("?") else block)
    return result


def _questions(blocks: list[Block], *, is_headed: bool) -> dict[int, regex.Match[str]]:
    """One question among paragraphs may be a figure of speech, so it takes a marker or a second one."""
    alone, run_in = {}, {}
    for at, block in enumerate(blocks):
        is_outermost = (block.kind, block.level) in ((Kind.PARAGRAPH, 0), (Kind.ITEM, 1))
        if not is_outermost or not (asked := _QUESTION.match(block.text)) or is_labelled(asked["question"]):
            continue
        if asked.end() == len(block.text):
            if at + 1 < len(blocks) and _answers(blocks[at + 1], block):
                alone[at] = asked
        elif block.kind == Kind.PARAGRAPH and (asked["marker"] or _is_a_plain_question(asked["question"])):
            run_in[at] = asked
    found = alone | {at: asked for at, asked in run_in.items() if asked["marker"] or {at - 1, at + 1} & run_in.keys()}
    return found if len(found) > 1 else {at: asked for at, asked in found.items() if asked["marker"] and is_headed}


def _answered_yes_or_no(blocks: list[Block]) -> dict[int, regex.Match[str]]:
    """Left under the question before it, such a "Yes" would seem to answer that one."""
    paragraphs = {at: block.text for at, block in enumerate(blocks) if block.kind == Kind.PARAGRAPH and not block.level}
    found = {at: asked for at, text in paragraphs.items() if (asked := _QUESTION.match(text))}
    return {at: asked for at, asked in found.items() if regex.match(english.YES_OR_NO, paragraphs[at][asked.end() :])}


def _is_a_plain_question(text: str) -> bool:
    return ". " not in text and text.split()[0].lower() in english.QUESTION_OPENINGS


def _answers(block: Block, question: Block) -> bool:
    if block.kind not in (Kind.PARAGRAPH, Kind.ITEM) or block.text.endswith("?"):
        return False
    return block.kind == Kind.PARAGRAPH or block.level > question.level


def _without_marker(answer: Block) -> Block:
    marker = _ANSWER.match(answer.text) if answer.kind == Kind.PARAGRAPH else None
    return cut(answer, marker.end()) if marker else answer
