"""Tick boxes and bullets that are drawn as shapes, put among the words as the characters that they stand for."""

from collections.abc import Iterator
from typing import NamedTuple

from sources.readers import looks
from sources.readers.pdf.drawing import WHITE, Colour, Shape
from sources.readers.pdf.lines import insert, nearest_line
from sources.readers.pdf.model import Box, PdfLine, PdfWord

_SMALLEST, _LARGEST = 6, 22  # Of a tick box, in points.
_SMALLEST_BULLET = 2
_MOST_SHAPES = 1000  # More small shapes make a chart.
_MOST_CORNERS = 40  # A tick is simple, and an icon is not.
_WIDEST_GAP = 2.5  # To a box's label, in multiples of the type's size.
_TICKS = frozenset("xX×✓✔✕✖✗✘√")
_SQUARES = str.maketrans(dict.fromkeys("□▢◻❏❐❑❒", looks.box(False)))


class TickBox(NamedTuple):
    box: Box
    is_ticked: bool
    name: str = ""  # Of a form's field.
    is_round: bool = False


def place_boxes(
    lines: list[PdfLine], shapes: list[Shape], fields: list[TickBox], quarters: int
) -> tuple[list[PdfLine], list[TickBox]]:
    """Return the lines with their boxes, and the fields that have no words beside them."""
    small = [shape for shape in shapes if max(shape.box.width, shape.box.height) <= 2 * _LARGEST]
    small = small if len(small) <= _MOST_SHAPES else []
    drawn = [each for each in _drawn_boxes(small) if not any(f.box.holds(*each.box.middle) for f in fields)]
    boxes = [each._replace(box=each.box.turned(quarters)) for each in (*fields, *drawn)]
    lines, unlabelled = _tick_typed_boxes(_with_squares_as_boxes(lines), small, quarters), []
    for each in boxes:
        if not _place(each, boxes, lines) and each.name:
            unlabelled.append(each)
    for shape in filter(_is_bullet, small):
        _place_bullet(shape.box.turned(quarters), lines)
    return lines, unlabelled


def _is_square(box: Box, least: float, most: float) -> bool:
    return least <= box.width <= most and abs(box.width - box.height) < 0.2 * box.width


def _is_frame(shape: Shape) -> bool:
    """A square or a circle: it is closed, and reaches the middle of each side or every corner."""
    if not _is_square(shape.box, _SMALLEST, _LARGEST) or not shape.outlines or len(points := shape.outlines[0]) < 4:
        return False
    box = Box.around(points)
    sides = [(box.left, box.bottom), (box.left, box.top), (box.right, box.bottom), (box.right, box.top)]
    reach = (0.3 if shape.is_curved else 0.1) * box.width
    return all(any(abs(x - px) + abs(y - py) <= reach for px, py in points) for x, y in sides)


def _is_round(shape: Shape) -> bool:
    """The control points of a circle keep further from the corners than those of a rounded square."""
    box = Box.around(shape.outlines[0])
    return min(x - box.left + y - box.bottom for x, y in shape.outlines[0]) > 0.18 * box.width


def _drawn_boxes(shapes: list[Shape]) -> list[TickBox]:
    boxes: list[TickBox] = []
    for frame in filter(_is_frame, shapes):
        if any(each.box.holds(*frame.box.middle) for each in boxes):
            continue
        # A frame's ground and its border are often two shapes.
        layers = [s for s in shapes if s.box.width > 0.8 * frame.box.width and _is_in(s, frame.box) and _is_frame(s)]
        grounds = [shape.fill for shape in layers if shape.fill and len(shape.outlines) == 1]
        ground = grounds[-1] if grounds else WHITE
        inks = [colour for shape in layers for colour in (shape.fill, shape.stroke) if colour]
        marks = list(_marks(frame.box, [shape for shape in shapes if shape not in layers], ground))
        if sum(len(points) for mark in marks for points in mark.outlines) > _MOST_CORNERS:
            continue
        # A square of one colour is a key to a chart.
        if marks or (ground.lightness > 0.85 and any(not ink.is_like(ground) for ink in inks)):
            boxes.append(TickBox(frame.box, bool(marks), is_round=_is_round(frame)))
    # Squares that touch are the cells of a grid. Circles are icons, unless they offer a choice.
    circles = [each for each in boxes if each.is_round]
    is_choice = len({each.is_ticked for each in circles}) == 2
    return [
        each
        for each in boxes
        if (is_choice or not each.is_round) and not any(o is not each and o.box.meets(each.box) for o in boxes)
    ]


def _is_in(shape: Shape, box: Box) -> bool:
    return box.holds(*shape.box.middle) and max(shape.box.width, shape.box.height) < 2 * box.width


def _marks(box: Box, shapes: list[Shape], ground: Colour) -> Iterator[Shape]:
    for shape in shapes:
        ink = shape.stroke or shape.fill
        if ink and not ink.is_like(ground) and _is_in(shape, box.grown(-0.1 * box.width)):
            yield shape


def _with_squares_as_boxes(lines: list[PdfLine]) -> list[PdfLine]:
    """A hollow square is a bullet, unless boxes near it are ticked."""
    if not any(sign in line.text for line in lines for sign in "☑☒"):
        return list(lines)
    return [PdfLine(line.page, [w._replace(text=w.text.translate(_SQUARES)) for w in line.words]) for line in lines]


def _tick_typed_boxes(lines: list[PdfLine], shapes: list[Shape], quarters: int) -> list[PdfLine]:
    """An empty box that was typed may have had a tick put on it since."""
    empty = [word for line in lines for word in line.words if word.text.strip() == looks.box(False)]
    for word in empty[:_MOST_SHAPES]:
        box = Box(word.left, word.baseline, word.right, word.baseline + 0.8 * word.size)
        typed = [other for other in _words_in(box, lines) if other.text.strip() in _TICKS]
        if typed or any(_marks(box.turned(-quarters % 4), shapes, WHITE)):
            _remove([word, *typed], lines)
            insert(word._replace(text=looks.box(True)), lines)
    return lines


def _place(each: TickBox, boxes: list[TickBox], lines: list[PdfLine]) -> bool:
    box = each.box
    inside = _words_in(box, lines)
    if any(word.text.strip() not in _TICKS for word in inside):
        return False
    labels = [line for line in lines if any(word not in inside for word in line.words)]
    if not (line := nearest_line(box, labels, reach=0.9)) or box.width < 0.5 * line.size:
        return False
    gap = min(max(word.left - box.right, box.left - word.right) for word in line.words if word not in inside)
    is_listed = any(other is not each and abs(other.box.left - box.left) < 1 for other in boxes)
    if gap > _WIDEST_GAP * line.size and not is_listed:
        return False
    sign = looks.box(each.is_ticked or bool(inside))
    _remove(inside, lines)
    insert(PdfWord(sign, box.left, box.right, line.baseline, line.size), lines)
    return True


def _words_in(box: Box, lines: list[PdfLine]) -> list[PdfWord]:
    near = (word for line in lines if abs(line.baseline - box.bottom) < _LARGEST for word in line.words)
    return [word for word in near if box.holds((word.left + word.right) / 2, word.baseline + 0.3 * word.size)]


def _remove(words: list[PdfWord], lines: list[PdfLine]) -> None:
    if words:
        rests = ((line.page, [word for word in line.words if word not in words]) for line in lines)
        lines[:] = [PdfLine(page, rest) for page, rest in rests if rest]


def _is_bullet(shape: Shape) -> bool:
    ink = shape.stroke or shape.fill
    return _is_square(shape.box, _SMALLEST_BULLET, _SMALLEST + 1) and bool(ink and ink.lightness < 0.8)


def _place_bullet(box: Box, lines: list[PdfLine]) -> None:
    line = nearest_line(box, lines, reach=0.25)
    is_a_point = not line or box.width > 0.55 * line.size or not 0.2 < (line.left - box.right) / line.size < 1.5
    if line and not is_a_point and sum(map(str.isalpha, line.text)) > 2:
        insert(PdfWord("•", box.left, box.right, line.baseline, line.size, line.bold), lines)
