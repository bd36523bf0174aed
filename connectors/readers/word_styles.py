"""What a Word file's styles and lists make of a paragraph: its number, its level as a heading, and its format."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml.etree import _Element

from connectors.readers.drawings import attribute
from connectors.readers.list_numbers import Level, ListCounter

_HEADING_STYLE = re.compile(r"heading (\d)")
_DEPTHS = 9


def value(parent: _Element | None, path: str) -> str:
    """The `val` of the element at a path such as "pPr/pStyle", or "" if there is none."""
    return attribute(find(parent, path), "val")


def find(parent: _Element | None, path: str) -> _Element | None:
    return None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))


def is_on(switch: _Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


class Styles:
    def __init__(self, styles: _Element, numbering: _Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._lists = {attribute(one, "numId"): one for one in numbering.iterfind("{*}num")}
        self._schemes = {attribute(one, "abstractNumId"): one for one in numbering.iterfind("{*}abstractNum")}
        self._settings: dict[tuple[str, str], _Element | None] = {}
        self._levels: dict[str, dict[int, Level]] = {}
        # Lists of one scheme go on from each other's numbers, unless one says where it starts.
        self._counters: defaultdict[str, ListCounter] = defaultdict(ListCounter)
        self._begun: set[tuple[str, int]] = set()

    def setting(self, style: str, path: str) -> _Element | None:
        """Finds it in the style, or in the nearest that the style is based on."""
        if (style, path) not in self._settings:
            found = (find(self._styles[name], path) for name in self._lineage(style))
            self._settings[style, path] = next((one for one in found if one is not None), None)
        return self._settings[style, path]

    def name(self, paragraph: _Element) -> str:
        """The English name of its style. Identifiers differ with Word's language."""
        return value(self._styles.get(value(paragraph, "pPr/pStyle")), "name").lower()

    def heading_level(self, paragraph: _Element) -> int:
        if outline := self._of_paragraph(paragraph, "pPr/outlineLvl"):
            return int(outline) + 1 if int(outline) < _DEPTHS else 0
        name = self.name(paragraph)
        return int(heading[1]) if (heading := _HEADING_STYLE.fullmatch(name)) else int(name == "title")

    def next_number(self, paragraph: _Element) -> str | None:
        """Counts the paragraph, so it is called once for each, in order."""
        list_id = self._of_paragraph(paragraph, "pPr/numPr/numId")
        if list_id not in self._lists:
            return None
        scheme_id = self._scheme_id(list_id)
        definitions = self._definitions(list_id, scheme_id)
        styles = list(self._lineage(value(paragraph, "pPr/pStyle")))
        linked = (str(at) for style in styles for at, one in definitions.items() if value(one, "pStyle") == style)
        stated = (
            value(paragraph, "pPr/numPr/ilvl") or next(linked, "") or self._of_paragraph(paragraph, "pPr/numPr/ilvl")
        )
        depth = min(int(stated or 0), _DEPTHS - 1)
        starts = {
            int(attribute(override, "ilvl")): int(start)
            for override in self._lists[list_id].iterfind("{*}lvlOverride")
            if (start := value(override, "startOverride"))
        }
        if list_id not in self._levels:
            self._levels[list_id] = {at: _level(one, starts.get(at)) for at, one in definitions.items()}
        restart = None if (list_id, depth) in self._begun else starts.get(depth)
        self._begun.add((list_id, depth))
        return self._counters[scheme_id].next(self._levels[list_id], depth, restart)

    def _of_paragraph(self, paragraph: _Element, path: str) -> str:
        return value(paragraph, path) or attribute(self.setting(value(paragraph, "pPr/pStyle"), path), "val")

    def _lineage(self, style: str) -> Iterator[str]:
        seen = set()
        while style in self._styles and style not in seen:
            seen.add(style)
            yield style
            style = value(self._styles[style], "basedOn")

    def _scheme_id(self, list_id: str) -> str:
        """A scheme may only point to a list style, whose own list has the real one."""
        scheme_id = value(self._lists[list_id], "abstractNumId")
        style = value(self._schemes.get(scheme_id), "numStyleLink")
        linked = self._lists.get(value(self._styles.get(style), "pPr/numPr/numId"))
        return value(linked, "abstractNumId") or scheme_id

    def _definitions(self, list_id: str, scheme_id: str) -> dict[int, _Element]:
        shared = self._schemes[scheme_id].findall("{*}lvl") if scheme_id in self._schemes else []
        own = self._lists[list_id].findall("{*}lvlOverride/{*}lvl")
        return {int(attribute(one, "ilvl") or 0): one for one in shared + own}


def _level(definition: _Element, start: int | None) -> Level:
    formats = [attribute(one, "val") for one in definition.iter("{*}numFmt")]  # the last is for old versions of Word
    return Level(
        format=formats[-1] if formats else "decimal",
        pattern=value(definition, "lvlText"),
        start=int(value(definition, "start") or 0) if start is None else start,
        is_legal=is_on(find(definition, "isLgl")),
        restarts_under=int(value(definition, "lvlRestart") or _DEPTHS),
    )
