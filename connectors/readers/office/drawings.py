"""Reads what Office files share: their XML, charts, diagrams, and things that are shown but hold no text."""

from collections import Counter
from collections.abc import Iterator
from typing import cast

from lxml import etree
from lxml.etree import _Element

# In EMU: two square inches. Logos and icons are smaller.
_MIN_PICTURE_AREA = 2 * 914_400**2


def parse_xml(xml: bytes) -> _Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))


def local_name(element: _Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: _Element | None, name: str) -> str:
    """By its local name, as namespaces differ between versions of Office."""
    items = () if element is None else cast(list[tuple[str, str]], element.items())
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def nearest(parent: _Element, *names: str) -> Iterator[_Element]:
    """Yields the outermost descendants with these names, through content controls and other wrappers."""
    for child in parent:
        if local_name(child) in names:
            yield child
        else:
            yield from nearest(child, *names)


def could_hold_text(width: int | None, height: int | None) -> bool:
    return not width or not height or width * height >= _MIN_PICTURE_AREA


def is_large(extent: _Element | None) -> bool:
    """Whether a picture of this DrawingML extent could hold text."""
    return could_hold_text(*(int(attribute(extent, side) or 0) for side in ("cx", "cy")))


def diagram_lines(xml: bytes) -> Iterator[str]:
    for paragraph in parse_xml(xml).iter("{*}p"):
        yield "".join(run.text or "" for run in paragraph.iter("{*}t"))


def chart_records(xml: bytes) -> Iterator[list[str]]:
    """The chart's titles, then each series with the values that the chart was last drawn from."""
    chart = parse_xml(xml)
    for title in chart.iter("{*}title"):
        yield ["".join(run.text or "" for run in title.iter("{*}t", "{*}v"))]
    for series in chart.iter("{*}ser"):
        labels = _points(series, "cat") or _points(series, "xVal")
        values = _points(series, "val") or _points(series, "yVal")
        cells = [f"{labels[index]}: {value}" if index in labels else value for index, value in values.items()]
        yield [f"Chart series: {series.findtext('{*}tx//{*}v') or 'unnamed'}", *cells]


def _points(series: _Element, axis: str) -> dict[str, str]:
    points: dict[str, str] = {}
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        points.setdefault(attribute(point, "idx"), point.findtext("{*}v") or "")
    return points


def unread_sentence(unread: Counter[str], where: str = "") -> str:
    things = " and ".join(counted(number, thing) for thing, number in unread.items())
    return f"Any text in {things}{where} was not read: save the file as PDF and add that."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
