"""A chart as a table of the values that it draws, each as its labels and axes show it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sources.readers.workbook.number_formats import GENERAL, shown
from sources.readers.xml import Xml

_ON = ("1", "true")


class _Series(NamedTuple):
    name: str
    labels: dict[int, str]
    values: dict[int, str]


def chart_rows(chart: Xml) -> list[list[str]]:
    """The header and the rows. There are none if the chart is of a kind that keeps its values elsewhere."""
    # A series that the author has filtered out stands deeper, in an extension.
    drawn = chart.findall("chart/plotArea/*/ser")
    from_1904 = chart.find("date1904") is not None and chart.xpath("string(date1904/@val)") in ("", *_ON)
    columns = [column for series in drawn for column in _columns(series, from_1904=from_1904)]
    shared = next((column.labels for column in columns if column.labels), {})
    rows: dict[tuple[int, str], list[str]] = {}
    for place, column in enumerate(columns):
        for at, value in column.values.items():
            label = (column.labels or shared).get(at, "")
            rows.setdefault((at, label), [""] * len(columns))[place] = value
    if not rows:
        return []
    header = [title_of(_axis(drawn[0], 1)), *(column.name for column in columns)]
    return [header, *([label, *cells] for (_, label), cells in sorted(rows.items()))]


def title_of(owner: Xml | None) -> str:
    """The title of a chart or an axis, which is either typed or taken from a cell."""
    lines = [] if owner is None else owner.xpath("title/tx//p | title/tx//v")
    return " ".join("".join(line.xpath("text()[parent::v] | .//t/text()")) for line in lines).strip()


def _columns(series: Xml, *, from_1904: bool) -> Iterator[_Series]:
    name, measure = series.xpath("string(tx//v)"), title_of(_axis(series, 2))
    name = f"{name} ({measure})" if name and measure and measure != name else name or measure
    labels = _labels(series, from_1904=from_1904)
    for stored in series.xpath("val | yVal"):
        yield _Series(name, labels, _shown_points(stored, _format_of_values(series, stored), from_1904=from_1904))
        if _labels_show(series, "showPercent") and series.xpath("parent::*[not(axId)]"):  # It is a pie or a ring.
            sizes = {at: abs(size) for at, size in _points(stored).items() if isinstance(size, float)}
            if whole := sum(sizes.values()):
                yield _Series(f"{name} share".strip(), labels, {at: f"{n / whole:.0%}" for at, n in sizes.items()})
    for stored in series.iterfind("bubbleSize"):
        yield _Series(f"{name} size".strip(), labels, _shown_points(stored, "", from_1904=from_1904))


def _labels(series: Xml, *, from_1904: bool) -> dict[int, str]:
    labels: dict[int, str] = {}
    for stored in series.xpath("cat | xVal"):
        innermost, *groups = stored.findall(".//lvl") or [stored]
        labels = _shown_points(innermost, _own_format(_axis(series, 1)), from_1904=from_1904)
        for level in groups:  # A group is named only at its first point.
            names, group = _points(level), ""
            for at in sorted(labels):
                group = str(names.get(at, group))
                labels[at] = f"{group} {labels[at]}".strip()
    return labels


def _format_of_values(series: Xml, stored: Xml) -> str:
    """The format that is set in the chart itself, if it takes the place of that in the chart's sheet."""
    is_labelled = _labels_show(series, "showVal") and not _labels_show(series, "showPercent")
    if is_labelled and (own := _own_format(_data_labels(series))):
        return own
    # The axis of a chart that is stacked to 100% measures shares, and not the values.
    is_scaled = series.xpath("string(../grouping/@val)") == "percentStacked"
    has_its_own = stored.findtext(".//formatCode", GENERAL) != GENERAL
    return "" if is_scaled or has_its_own else _own_format(_axis(series, 2))


def _axis(series: Xml, which: int) -> Xml | None:
    """The first axis has the categories, and the second the values."""
    identifier = series.xpath(f"string(../axId[{which}]/@val)")
    axes: list[Xml] = series.xpath("../../*[scaling][axId/@val = $identifier]", identifier=identifier)
    return next(iter(axes), None)


def _data_labels(series: Xml) -> Xml | None:
    return next(iter(series.xpath("dLbls") or series.xpath("../dLbls")), None)


def _labels_show(series: Xml, what: str) -> bool:
    labels = _data_labels(series)
    return labels is not None and labels.xpath(f"string({what}/@val)") in _ON


def _own_format(owner: Xml | None) -> str:
    found = None if owner is None else owner.find("numFmt")
    return "" if found is None or found.get("sourceLinked") in _ON else found.get("formatCode", "")


def _points(stored: Xml) -> dict[int, float | str]:
    points: dict[int, float | str] = {}
    are_numbers = stored.xpath("boolean(.//numCache | .//numLit)")
    for point in stored.iter("pt"):
        at, text = int(point.get("idx", 0)), point.findtext("v", "")
        points[at] = text
        if are_numbers:
            with suppress(ValueError):
                points[at] = float(text)
    return points


def _shown_points(stored: Xml, number_format: str, *, from_1904: bool) -> dict[int, str]:
    usual = stored.findtext(".//formatCode", GENERAL)
    formats = {int(point.get("idx", 0)): point.get("formatCode", usual) for point in stored.iter("pt")}
    return {
        at: shown(value, number_format or formats[at], from_1904=from_1904) if isinstance(value, float) else value
        for at, value in _points(stored).items()
    }
