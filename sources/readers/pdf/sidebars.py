"""A narrow column of labels, each over its value, beside a page's text. Printed web pages often have one."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from sources.readers.pdf.model import PdfLine, PdfWord
from sources.readers.prose import ends_sentence

# In multiples of the type's size.
_NARROWEST_GUTTER = 1.0
_WIDEST_LEADING = 1.7
_FURTHEST_VALUE = 3.2
_LONGEST_LABEL = 5  # In words.
_SHORTEST_PROSE = 6
_MOST_EDGES = 8

_Style = tuple[float, bool, bool]
_Entry = list[PdfLine]


def take_sidebar(lines: list[PdfLine]) -> tuple[list[PdfLine], list[_Entry]]:
    """Return the lines without their sidebar, and its entries."""
    pieces = [piece for line in lines for piece in _pieces(line)]
    pieces.sort(key=lambda piece: -piece.baseline)
    found = [
        entries
        for side, main in _columns(pieces)
        if _is_narrow_beside_prose(side, main)
        for entries in _readings(side, main)
    ]
    if not found:
        return lines, []
    groups = max(found, key=lambda groups: sum(bool(label and value) for label, value in groups))
    taken = {id(word) for label, value in groups for piece in (*label, *value) for word in piece.words}
    rests = ((line, [word for word in line.words if id(word) not in taken]) for line in lines)
    kept = [line if rest == line.words else PdfLine(line.page, rest) for line, rest in rests if rest]
    return kept, [[*_with_colon(label), *value] if value else label for label, value in groups]


def _pieces(line: PdfLine) -> list[PdfLine]:
    if line.cells:
        return [line]
    parts: list[list[PdfWord]] = [[line.words[0]]]
    for before, word in pairwise(line.words):
        if not -line.size < word.left - before.right < _NARROWEST_GUTTER * min(before.size, word.size):
            parts.append([])
        parts[-1].append(word)
    return [PdfLine(line.page, words) for words in parts]


def _columns(pieces: list[PdfLine]) -> Iterator[tuple[list[PdfLine], list[PdfLine]]]:
    """What stands on either side of an edge at which lines begin, for as far down as no line crosses it."""
    starts = Counter(round(piece.left) for piece in pieces)
    for edge in sorted(start - 2 for start, count in starts.most_common(_MOST_EDGES) if count > 1):
        bands: list[list[PdfLine]] = [[]]
        for piece in pieces:
            if piece.left < edge < piece.right:
                bands.append([])
            else:
                bands[-1].append(piece)
        for band in bands:
            left, right = [p for p in band if p.left < edge], [p for p in band if p.left >= edge]
            if len(left) > 1 < len(right):
                yield _stack(right), left
                yield _stack(left), right


def _stack(pieces: list[PdfLine]) -> list[PdfLine]:
    """The longest run of pieces that follow closely under each other. It leaves out a page's header and footer."""
    stacks = [[pieces[0]]]
    for above, piece in pairwise(pieces):
        if above.baseline - piece.baseline > 9 * piece.size or min(above.right, piece.right) < max(
            above.left, piece.left
        ):
            stacks.append([])
        stacks[-1].append(piece)
    return max(stacks, key=len)


def _is_narrow_beside_prose(side: list[PdfLine], main: list[PdfLine]) -> bool:
    width = max(piece.right for piece in side) - min(piece.left for piece in side)
    top, bottom = side[0].baseline + 6 * side[0].size, side[-1].baseline - 6 * side[-1].size
    prose = [line for line in main if bottom < line.baseline < top and len(line.words) >= _SHORTEST_PROSE]
    is_wider = any(line.right - line.left > 1.3 * width for line in prose)
    return is_wider and not any(piece.cells for piece in side)


def _style(line: PdfLine) -> _Style:
    return line.size, line.bold, line.text.isupper()


def _readings(side: list[PdfLine], main: list[PdfLine]) -> Iterator[list[tuple[_Entry, _Entry]]]:
    """The ways in which lines of one style label those under them. On the left, a page's title may stand above them."""
    styles, is_on_left = [_style(line) for line in side], side[0].left < main[0].left
    for style in dict.fromkeys(styles[: 6 if is_on_left else 3]):
        own = side[styles.index(style) :] if is_on_left else side
        groups = _grouped(own, style)
        pairs = [(label, value) for label, value in groups if label and value]
        if _are_labelled(pairs, groups, own) and not _are_cells(pairs, main):
            yield groups


def _grouped(side: list[PdfLine], style: _Style) -> list[tuple[_Entry, _Entry]]:
    """Labels with their values. Either may be empty."""
    is_set_apart = any(_style(line)[:2] != style[:2] for line in side)
    groups: list[tuple[_Entry, _Entry]] = []
    for above, line in zip([None, *side], side, strict=False):
        drop = (above.baseline - line.baseline) / max(above.size, line.size) if above else _FURTHEST_VALUE
        label, value = groups[-1] if groups else ([], [])
        awaits_value = bool(label) and not value and drop < _FURTHEST_VALUE
        # Where only capitals mark the labels, a value may be in capitals too.
        is_label = _style(line) == style and (is_set_apart or not (awaits_value and any(map(str.isdigit, line.text))))
        if is_label and awaits_value and drop < _WIDEST_LEADING:
            label.append(line)
        elif is_label:
            groups.append(([line], []))
        elif awaits_value or (value and drop < _WIDEST_LEADING):
            value.append(line)
        else:
            groups.append(([], [line]))
    return groups


def _are_labelled(pairs: list[tuple[_Entry, _Entry]], groups: list[tuple[_Entry, _Entry]], side: list[PdfLine]) -> bool:
    names = [" ".join(line.text for line in label) for label, _ in pairs]
    if not pairs or len(set(names)) < len(names) or 3 * len(pairs) < len(groups):
        return False
    if any(len(name.split()) > _LONGEST_LABEL or name.endswith(".") or not name[0].isupper() for name in names):
        return False
    for label, value in pairs:
        at = side.index(label[0])
        if at and side[at - 1].baseline - label[0].baseline < 1.05 * (label[-1].baseline - value[0].baseline):
            return False  # A label stands nearer to its value than to the value before.
        if _style(value[0]) == _style(label[0]) and not any(map(str.isdigit, value[0].text)):
            return False
    return len(pairs) > 1 or (names[0].isupper() and pairs[0][0][0] is side[0])


def _are_cells(pairs: list[tuple[_Entry, _Entry]], main: list[PdfLine]) -> bool:
    """In a table, each label is level with the start of a cell beside it. In a sidebar, that is chance."""
    starts = [
        line
        for above, line in zip([None, *main], main, strict=False)
        if not above or above.baseline - line.baseline > _WIDEST_LEADING * line.size or ends_sentence(above.text)
    ]
    return all(any(abs(start.baseline - label[0].baseline) < 1 for start in starts) for label, _ in pairs)


def _with_colon(label: _Entry) -> _Entry:
    if not label or label[-1].text.endswith((":", "?")):
        return label
    *words, last = label[-1].words
    return [*label[:-1], PdfLine(label[-1].page, [*words, last._replace(text=f"{last.text}:")])]
