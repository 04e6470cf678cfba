"""One page, from what PDFium reports to lines of measured words that carry their look."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import groupby
from typing import Any

from sources.readers import looks
from sources.readers.looks import BLACK_BAR
from sources.readers.options import Options
from sources.readers.pdf.annotations import Typed, read_annotations
from sources.readers.pdf.boxes import place_boxes
from sources.readers.pdf.drawing import Picture, drawing_of
from sources.readers.pdf.layout import lay_out
from sources.readers.pdf.lines import insert, to_lines, with_underscores
from sources.readers.pdf.model import Box, Extra, PdfLine, PdfPage, PdfWord, Remark, spaced, unplaced, usual_size
from sources.readers.pdf.rules import Stroke, as_rules, find_strokes
from sources.readers.pdf.runs import PageText, Run, upright_rotation
from sources.readers.pdf.scanned_watermarks import mark_transcribed
from sources.readers.pdf.scripts import mark_scripts
from sources.readers.pdf.signs import UNNAMED, place_signs
from sources.readers.pdf.stamps import read_stamp
from sources.readers.pdf.strikes import Strikes
from sources.readers.pdf.visibility import mark_hidden
from sources.readers.pdf.watermarks import mark_watermarks
from sources.readers.spans import Look

_LONGEST_STAMP = 20  # The words that a scan may carry as text.
_LARGE_PICTURE = 0.08  # Of the page.
_MOST_TILES = 50  # A watermark may be repeated all over a page, and is kept once.
_MOST_PICTURES = 100
_STAMPED_PAGES = 2  # A cover may lack the watermark, and later pages only repeat it.
_UNMAPPED_LETTER = re.compile(r"[^\W\d][\x00\ufffd][^\W\d]")
_UNMAPPED_SIGN = re.compile(r"(?:^|\s)[\x00\ufffd] ?\d|\d ?[\x00\ufffd][a-zA-Z\d]")


def read_page(document: Any, number: int, options: Options) -> PdfPage:
    with closing(document[number - 1]) as source, ExitStack() as stack:
        text = stack.enter_context(closing(source.get_textpage()))
        if (rotation := upright_rotation(text.raw)) != source.get_rotation():
            # PDFium sorts the pieces of a line as a viewer shows them, which jumbles a page that lies on its side.
            stack.callback(source.set_rotation, source.get_rotation())
            source.set_rotation(rotation)
            text = stack.enter_context(closing(source.get_textpage()))
        return _PageReader(document, source, text, number, options).read()


class _PageReader:
    def __init__(self, document: Any, source: Any, text: Any, number: int, options: Options) -> None:
        self.source, self.options = source, options
        self.edges = Box(*source.get_bbox())
        self.drawing = drawing_of(source)
        self.text = PageText(text.raw, self.drawing)
        self.annotations = read_annotations(document, source)
        self.page = PdfPage(number, redacted=self.annotations.redacted, remarks=set(self.annotations.remarks))

    def read(self) -> PdfPage:
        page, runs = self.page, self._runs()
        if page.number <= _STAMPED_PAGES:
            mark_transcribed(self.source, runs, page)
        quarters = _usual_direction(runs)
        _, page.bottom, _, page.top = self.edges.turned(quarters)
        flow = self._take_flow(runs, quarters)
        mark_scripts(flow)
        flow, strokes = self._strike(flow, quarters)
        rules = as_rules(strokes)
        lines = with_underscores(to_lines(self._words(flow), page.number), rules.across)
        lines, unlabelled = place_boxes(lines, self.drawing.shapes, self.annotations.boxes, quarters)
        place_signs(self.source, lines, self.drawing, self._unnamed_glyphs(flow), quarters)
        for typed in self.annotations.typed:
            self._add_typed(typed._replace(box=typed.box.turned(quarters)), lines)
        page.extras += self.annotations.extras
        page.extras += [Extra(unplaced(f"{each.name}: {looks.box(each.is_ticked)}")) for each in unlabelled]
        page.pictured = sum(len(line.words) for line in lines) <= _LONGEST_STAMP and self._is_pictured(bool(runs))
        if not page.pictured and any(
            self._stands_alone(picture, runs) for picture in self.drawing.pictures[:_MOST_PICTURES]
        ):
            page.remarks.add(Remark.ILLUSTRATED)
        if not page.pictured and page.number <= _STAMPED_PAGES:
            read_stamp(self.source, self.drawing, runs, page)
        lay_out(page, lines, rules)
        return page

    def _runs(self) -> list[Run]:
        if _UNMAPPED_LETTER.search(self.text.characters):
            self.page.remarks.add(Remark.LACKS_LETTERS)
        if _UNMAPPED_SIGN.search(self.text.characters):
            self.page.remarks.add(Remark.LACKS_SIGNS)
        runs = list(self.text.runs())
        mark_watermarks(runs, self.edges)
        runs = mark_hidden(self.source, self.text, runs, self.drawing, self.annotations.overlays)
        return [part for run in runs for part in self._redacted(run)] if self.annotations.redacted else runs

    def _unnamed_glyphs(self, runs: list[Run]) -> list[Box]:
        unnamed = (r for r in runs if UNNAMED.fullmatch(self.text.text(r) or self.text.characters[r.start : r.end]))
        drawn = ((run, self.text.letter(run.start)) for run in unnamed if not run.look)
        return [letter if letter.height > 1 else run.box for run, letter in drawn]

    def _redacted(self, run: Run) -> list[Run]:
        """Text that is marked for redaction stays in the file until someone applies the mark."""
        areas = [area for area in self.annotations.redacted if area.meets(run.box)]
        parts = self.text.marked(run, Look.HIDDEN, lambda at: any(a.holds(*self.text.letter(at).middle) for a in areas))
        for part in parts:
            part.is_blacked_out |= part.look != run.look
        return parts

    def _take_flow(self, runs: list[Run], quarters: int) -> list[Run]:
        """Return the runs that are laid out as the page's text, and set the others aside."""
        flow: list[Run] = []
        stretches = [(kind, list(group)) for kind, group in groupby(runs, lambda run: self._kind(run, quarters))]
        for at, (kind, stretch) in enumerate(stretches):
            if not kind:
                flow += stretch
                continue
            if kind == "unseen":
                following = stretches[at + 1][1][0] if at + 1 < len(stretches) else None
                if self._leaves_a_blank(stretch, flow[-1] if flow else None, following, runs):
                    flow += stretch
                    continue
            if all(run.style.is_slanted for run in stretch):
                pieces = list(self._slanted_phrases(stretch))
            else:
                lines = to_lines(self._words(stretch, bars=False), 0)
                pieces = [[word for line in lines for word in spaced(line.words)]]
            extras = (Extra(words, "rotated text" if kind == "rotated" else "") for words in pieces if words)
            self.page.extras += (extra for extra in extras if extra not in self.page.extras[-_MOST_TILES:])
        return flow

    def _slanted_phrases(self, runs: list[Run]) -> Iterator[list[PdfWord]]:
        """They have no level baseline, so a phrase goes on for as long as its parts are near each other."""
        words: list[PdfWord] = []
        for before, run in zip([None, *runs], runs, strict=False):
            if before and not before.box.grown(run.size).meets(run.box):
                yield words
                words = []
            is_spaced = (
                words and before and (self.text.is_spaced(before, run) or not before.box.grown(1).meets(run.box))
            )
            words += unplaced(" " * bool(is_spaced) + self.text.text(run), run.look)
        yield words

    def _kind(self, run: Run, quarters: int) -> str:
        if Look.WATERMARK in run.look:
            return "watermark"
        is_rotated = run.style.is_slanted or run.style.quarters != quarters
        if looks.reason_to_skip(run.look, self.options):
            return "unseen and rotated" if is_rotated else "unseen"
        return "rotated" if is_rotated else ""

    def _leaves_a_blank(self, unseen: list[Run], before: Run | None, after: Run | None, runs: list[Run]) -> bool:
        """Whether hidden text has a place of its own in the text, which would fall apart without it."""
        is_inside = before and after and _adjoins(before, unseen[0]) and _adjoins(unseen[-1], after)
        if not is_inside and not any(run.is_blacked_out for run in unseen):
            return False
        shown = (run for run in runs if not run.look)
        return not any(
            run.box.holds(*end.box.middle) or end.box.holds(*run.box.middle)
            for run in shown
            for end in (unseen[0], unseen[-1])
        )

    def _strike(self, runs: list[Run], quarters: int) -> tuple[list[Run], list[Stroke]]:
        """Return the runs with their struck parts marked, and the lines that may still be a table's."""
        strikes = Strikes(self.text, runs, quarters)
        strokes = strikes.draw(find_strokes(self.drawing, quarters), self.drawing)
        for area in self.annotations.struck:
            strikes.annotate(area)
        if strikes.is_doubtful:
            self.page.remarks.add(Remark.LINE_THROUGH_TEXT)
        return [part for run in runs for part in strikes.marked(run)], strokes

    def _words(self, runs: list[Run], *, bars: bool = True) -> Iterator[PdfWord]:
        before, was_blacked_out = None, False
        for run in runs:
            if not (text := self.text.text(run)).strip():
                continue
            # PDFium guesses at spaces around raised text, so only the distance counts there.
            is_spaced = before and not (run.base or before.base) and self.text.is_spaced(before, run)
            base, space = run.base or run, " " if is_spaced else ""
            anchor = next((link.anchor for link in self.annotations.links if link.box.holds(*run.box.middle)), None)
            word = PdfWord(space + text, run.left, run.right, base.baseline, base.size, base.style.is_bold, anchor)
            is_blacked_out = bars and run.is_blacked_out and bool(looks.reason_to_skip(run.look, self.options))
            if is_blacked_out and not was_blacked_out:
                # A reader sees that something is missing, and a sentence that closed up would not show it.
                yield word._replace(text=space + BLACK_BAR, right=word.left, anchor=None)
                word = word._replace(text=text)
            yield word._replace(look=run.look)
            before, was_blacked_out = run, is_blacked_out

    def _add_typed(self, typed: Typed, lines: list[PdfLine]) -> None:
        """One line that is typed beside a label completes it. Anything else is a paragraph of its own."""
        box, size = typed.box, usual_size(word for line in lines for word in line.words)
        word = PdfWord(typed.text, box.left, box.right, box.middle[1] - 0.3 * size, size)
        labels = [line for line in lines if line.text.endswith((":", "_")) and line.left < box.left]
        is_answer = box.height < 2.5 * size and any(abs(line.baseline - word.baseline) < size / 2 for line in labels)
        if not (is_answer and insert(word, lines)):
            self.page.extras.append(Extra([word]))

    def _stands_alone(self, picture: Picture, runs: list[Run]) -> bool:
        """A logo is small, and a background or a scan that has been through OCR has text on it."""
        is_large = picture.box.width * picture.box.height > _LARGE_PICTURE * self.edges.width * self.edges.height
        return is_large and bool(picture.pixels) and not any(picture.box.holds(*run.box.middle) for run in runs)

    def _is_pictured(self, has_text: bool) -> bool:
        """Whether it may show text that it does not hold: as an image, or as the outlines of letters."""
        if not has_text:
            return bool(self.drawing.pictures or self.drawing.shapes)
        return sum(picture.pixels for picture in self.drawing.pictures) > self.edges.width * self.edges.height


def _usual_direction(runs: list[Run]) -> int:
    directions = Counter(run.style.quarters for run in runs if not (run.look or run.style.is_slanted))
    return directions.most_common(1)[0][0] if directions else 0


def _adjoins(first: Run, second: Run) -> bool:
    return abs(first.baseline - second.baseline) < 0.6 * first.size and abs(second.left - first.right) < first.size
