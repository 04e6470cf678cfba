"""Where a slide's shapes stand. The file lists them in the order in which they were drawn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sources.language import governing
from sources.readers.xml import Xml

_TITLE_BAND = 0.25  # The share of a slide's height, from the top, in which a title stands.
_LONGEST_TITLE = 120
_MOST_SHAPES_ORDERED = 200  # More make a drawing, which has no order.


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def is_over(self, other: "Box") -> bool:
        """Frames of text often overlap a little, so the middle decides."""
        return self.top + self.bottom < 2 * other.top and self.left < other.right and other.left < self.right

    def meets(self, other: "Box") -> bool:
        is_level = self.top < other.bottom and other.top < self.bottom
        return is_level and self.left < other.right and other.left < self.right


class Layout:
    def __init__(self, slide: Any, page: Box) -> None:
        """python-pptx knows the place that a placeholder takes from the slide's layout."""
        self.page = page
        self.boxes: dict[str, Box] = {}
        for shape in slide.shapes:
            edges = (shape.left, shape.top, shape.width, shape.height)
            if None not in edges and not getattr(shape, "rotation", 0):
                left, top, width, height = edges
                self.boxes[str(shape.shape_id)] = Box(left, top, left + width, top + height)

    def box(self, shape: Xml) -> Box | None:
        """There is none for a shape that is turned, or that stands in a group."""
        return self.boxes.get(shape.xpath("string(self::*[parent::spTree]/*/cNvPr/@id)"))

    def is_off_the_slide(self, shape: Xml) -> bool:
        if not (box := self.box(shape)) or not self.page.right:
            return False
        return box.left >= self.page.right or box.top >= self.page.bottom or box.right < 0 or box.bottom < 0

    def in_reading_order(self, shapes: Sequence[Xml]) -> list[Xml]:
        """A shape that was added later, such as the heading of a list, comes before those that it stands over."""
        if len(shapes) > _MOST_SHAPES_ORDERED:
            return list(shapes)
        ordered: list[tuple[Xml, Box | None]] = []
        for shape in shapes:
            box = self.box(shape) if shape.xpath(".//t | .//chart") else None
            under = (at for at, (_, other) in enumerate(ordered) if box and other and box.is_over(other))
            ordered.insert(next(under, len(ordered)), (shape, box))
        return [shape for shape, _ in ordered]

    def under_labels(self, shapes: Sequence[Xml]) -> dict[Xml, list[Xml]]:
        """Each label, such as "Never" over one column of two, with the shapes that it heads."""
        boxes = {shape: box for shape in shapes if shape.xpath(".//t") and (box := self.box(shape) or _own_box(shape))}
        if len(boxes) > _MOST_SHAPES_ORDERED:
            return {}
        labels = [shape for shape in boxes if _is_a_label(shape)]
        headed: dict[Xml, list[Xml]] = {}
        for shape, box in boxes.items():
            over = sorted((x for x in labels if boxes[x].is_over(box)), key=lambda label: -boxes[label].top)
            # A line that runs under both columns belongs to neither.
            if over and shape not in labels and all(boxes[other].is_over(boxes[over[0]]) for other in over[1:]):
                headed.setdefault(over[0], []).append(shape)
        return headed

    def drawn_title(self, shapes: Sequence[Xml]) -> Xml | None:
        """The text box that serves as a title: a few words at the top, with all other text below them."""
        placed = [(box, shape) for shape in shapes if shape.xpath(".//t | .//chart") and (box := self.box(shape))]
        if len(placed) < 2:
            return None
        (box, shape), (below, _), *_ = sorted(placed, key=lambda pair: pair[0].top)
        text = "".join(shape.xpath(".//t/text()")).strip()
        is_a_label = shape.tag == "sp" and 0 < len(text) <= _LONGEST_TITLE and not text.endswith(".")
        middle = (box.top + box.bottom) / 2
        return shape if is_a_label and middle < min(below.top, _TITLE_BAND * self.page.bottom) else None


def _own_box(shape: Xml) -> Box | None:
    """A shape in a group is placed on the group's own scale, which serves to compare it with the others there."""
    edges = [shape.xpath(f"string(*/xfrm/*/@{edge})") for edge in ("x", "y", "cx", "cy")]
    if not all(edge.removeprefix("-").isdecimal() for edge in edges):
        return None
    left, top, width, height = map(int, edges)
    return Box(left, top, left + width, top + height)


def _is_a_label(shape: Xml) -> bool:
    lines = ["".join(paragraph.xpath(".//t/text()")).strip() for paragraph in shape.xpath("txBody/p[.//t]")]
    return len(lines) == 1 and governing.heads_a_side(lines[0])
