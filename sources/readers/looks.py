"""What each look means. A reader says only how text looks, and this module decides what a person reads there.

A reader puts a `Look` on each `Span`, or on an `Element` of a tree. `flatten` and `BlockWriter` then call `see`. A
reader that makes blocks itself calls `see` for a line, `see_cell` for a cell, or `see_blocks` for whole rows or sheets.

| Look | Becomes |
|---|---|
| `RAISED`, `LOWERED` | 10³, £50¹, H₂O or 2^n, so that it never joins the number before it. "1st" stays as it is |
| `STRUCK`, `QUOTED`, `WATERMARK` | A skipped block of its own. The text around it closes up |
| `HIDDEN` | The same, unless an editor has asked for the hidden parts (`Options.with_hidden`) |
| `BAR`, with `HIDDEN` | ███ is left in its place, so that the sentence does not close up into another |
| `SIDEBAR` | A paragraph after the text that it stood beside. It is never a heading, and never cuts a sentence |

Three more things that a person sees are not looks of text:

- A box is the character that `box` gives, however the file draws it, and an icon is `TICK` or `CROSS`. `see` puts them
  into words, as it does those that an author typed: "Not ticked: The drains were cleared."
- A cell that is merged over rows is repeated in each. `Block.merged` lists the repeats, so that a sum counts it once.
- What a reader meets and cannot interpret is a sentence in `Document.holds`. It is shown as a note, and the source then
  waits for an editor under every policy. The sentence must not quote hidden text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sources.document import HIDDEN, Block, Kind
from sources.language.english import looks as english
from sources.readers.options import Options
from sources.readers.spans import Look, Span, make_block, plain

TICK, CROSS = "✓", "✗"
BLACK_BAR = "███"
_REASONS = {
    Look.HIDDEN: HIDDEN,
    Look.STRUCK: "struck out",
    Look.QUOTED: "quoted from an earlier message",
    Look.WATERMARK: "watermark",
}
_EMPTY_BOXES, _FULL_BOXES, _TICKS, _CROSSES = "☐⬜", "☑☒🗹🗷", "✓✔✅🗸", "✗✘❌❎🗴🚫⛔"
_SIGN = re.compile(f"[{_EMPTY_BOXES}{_FULL_BOXES}{_TICKS}{_CROSSES}][\ufe0e\ufe0f]?")
_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎")
_FIGURES = re.compile(r"[0-9+\-−–(), ]+")
_ONE_TERM = re.compile(r"[\d.,]++|[^\W\d]++|\([^()]*+\)")
_TYPED_BOX = re.compile(r"^\[([ xX✓✔])\](?=\s|$)")
_LONGEST_SCRIPT = 12  # Longer text is small print, and no exponent.


class Seen(NamedTuple):
    spans: list[Span]  # What is read in place.
    asides: list[Block]  # What was taken out, to be written after the block that the spans make.


def box(ticked: bool) -> str:
    return "☑" if ticked else "☐"


def exponent(text: str) -> str:
    return _script(text, _RAISED, "^")


def index(text: str) -> str:
    return _script(text, _LOWERED, "_")


def fraction(above: str, below: str) -> str:
    return "/".join(term if _ONE_TERM.fullmatch(term) else f"({term})" for term in (above.strip(), below.strip()))


def opens_with_sign(text: str) -> bool:
    return text.startswith((*_EMPTY_BOXES, *_FULL_BOXES, *_CROSSES, english.UNREAD_SIGN))


def with_typed_box(text: str) -> str:
    """Plain text and Markdown open a task with "[ ]" or "[x]"."""
    return _TYPED_BOX.sub(lambda typed: box(typed[1] != " "), text)


def reason_to_skip(look: Look, options: Options) -> str:
    """Why text that looks like this makes no claim. It is empty if the text does make one."""
    if not look:
        return ""
    if options.with_hidden:
        look &= ~Look.HIDDEN
    return next((reason for each, reason in _REASONS.items() if each in look), "")


def left_in_place(text: str, look: Look) -> str:
    """What stands where text was set aside. It is a space if only the text's own spaces parted the words beside it."""
    opens_spaced, closes_spaced = text[:1].isspace(), text[-1:].isspace()
    if Look.BAR in look:
        return " " * opens_spaced + BLACK_BAR + " " * closes_spaced if text.strip() else text
    return " " if Look.STRUCK in look and opens_spaced and closes_spaced else ""


def see(spans: Sequence[Span], options: Options) -> Seen:
    """Read one line or paragraph. What has been seen once does not change if it is seen again."""
    if not any(span.look for span in spans):
        return Seen(_with_signs_in_words(list(spans)), [])
    kept: list[Span] = []
    asides: list[Block | None] = []
    for (reason, is_sidebar), group in groupby(
        spans, lambda s: (reason_to_skip(s.look, options), Look.SIDEBAR in s.look)
    ):
        if reason:
            run = list(group)
            asides.append(make_block(Kind.SKIPPED, _in_words(run), reason=reason))
            if left := left_in_place("".join(span.text for span in run), run[0].look):
                kept.append(Span(left, run[0].number))
        elif is_sidebar:
            asides.append(make_block(Kind.PARAGRAPH, _in_words(group)))
        else:
            kept.extend(group)
    return Seen(_in_words(kept), [block for block in asides if block])


def see_cell(spans: Sequence[Span], options: Options) -> tuple[str, list[Block]]:
    """A cell's text, and the blocks to write after its row."""
    seen = see(spans, options)
    return plain(seen.spans), seen.asides


def see_blocks(blocks: Iterable[Block], look: Look, options: Options) -> list[Block]:
    """Read blocks that have one look throughout, such as those of a hidden sheet or a struck row."""
    if reason := reason_to_skip(look, options):
        return [Block(Kind.SKIPPED, block.text, marks=block.marks, reason=reason) for block in blocks]
    if Look.SIDEBAR in look:
        return [replace(b, kind=Kind.PARAGRAPH, level=0) if b.kind is Kind.HEADING else b for b in blocks]
    return list(blocks)


def _in_words(spans: Iterable[Span]) -> list[Span]:
    return _with_signs_in_words(list(_with_scripts(spans)))


def _with_scripts(spans: Iterable[Span]) -> Iterator[Span]:
    before = ""
    runs = [(shift, list(run)) for shift, run in groupby(spans, lambda span: span.look & (Look.RAISED | Look.LOWERED))]
    for at, (shift, group) in enumerate(runs, 1):
        run = [span._replace(look=Look.PLAIN) for span in group]
        following = runs[at][1][0].text if at < len(runs) else ""
        text = "".join(span.text for span in run)
        if shift and (script := text.strip()):
            if Look.RAISED in shift and script in ("o", "O") and following[:1] in ("C", "F") and not before.isalpha():
                text, script = text.replace(script, "°"), "°"  # People type a degree sign in this way.
            written = _raised(script, before) if Look.RAISED in shift else _lowered(script, before)
            run = [run[0]._replace(text=text.replace(script, written, 1))]
        yield from run
        before = text[-1:] or before


def _script(text: str, figures: dict[int, int], sign: str) -> str:
    if not text or _FIGURES.fullmatch(text):
        return text.translate(figures)
    return f"{sign}{text}" if re.fullmatch(r"[-−]?[\w.]+", text) else f"{sign}({text})"


def _raised(text: str, before: str) -> str:
    if _FIGURES.fullmatch(text):
        return exponent(text)
    is_attached = before.isalnum() or before in (")", "%")
    if not is_attached or not any(map(str.isalnum, text)) or text.casefold() in english.RAISED_ENDINGS:
        return text
    if len(text) > _LONGEST_SCRIPT or text.startswith("["):
        return f" {text}"
    return exponent(text)


def _lowered(text: str, before: str) -> str:
    return index(text) if _FIGURES.fullmatch(text) or (before.isdigit() and text[0].isalnum()) else text


def _with_signs_in_words(spans: list[Span]) -> list[Span]:
    """A sign has no part in a claim's identity, so a box that lost its tick would otherwise change nothing."""
    if not any(not span.text.isascii() and _SIGN.search(span.text) for span in spans):
        return spans
    line = plain(spans)
    signs = list(_SIGN.finditer(line))
    is_alone = len(signs) == 1
    opens, closes = is_alone and signs[0].start() == 0, is_alone and signs[0].end() == len(line)
    is_a_value = closes and (opens or line[: signs[0].start()].rstrip().endswith((":", "?")))

    def in_words(sign: re.Match[str]) -> str:
        character = sign[0][0]
        is_a_box = character in _EMPTY_BOXES + _FULL_BOXES
        if is_a_box:
            word = english.TICKED if character in _FULL_BOXES else english.NOT_TICKED
        else:
            word = english.YES if character in _TICKS else english.NO
        if is_a_value:
            return f" {word}"
        if opens and character not in _TICKS:  # A tick that opens a line is only a bullet.
            return f"{word.capitalize()}: "
        return f" [{word}] " if is_a_box else sign[0]

    return [span._replace(text=_SIGN.sub(in_words, span.text)) for span in spans]
