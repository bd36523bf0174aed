"""Reading one column's value from a sentence or a record. When in doubt there is none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from config.columns import Kind, Wording, load_wordings
from shoeleather.markdown import plain
from shoeleather.text.terms import STOP_WORDS, terms, words
from tasks.tables.values import Value, fields_in, values_in

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_KINDS_BY_LABEL: dict[Kind, str] = {
    "code": r"\b(?:id|code|ref|reference|licen[cs]e|permit)\b|(?<!^)\b(?:number|no)$",
    "date": r"\b(?:date|year|opened|closed|expir\w+|since)\b",
    "percent": r"%|percent|\b(?:rate|share|margin)\b",
    "money": r"[$£€]|\b(?:usd|eur|gbp|amount|price|cost|profit|fine|penalty|salary|value|budget|funding|debt|assets)\b",
    "count": r"\b(?:number of|count|total|population|size|capacity)\b|[^s]s$",
}
# All that may stand between a cue and its value.
_BETWEEN = set(
    words(
        "is are was were has have had been being of in at on as by its their the a an s currently now still also to "
        "company firm business year last for and back stood stands reached totalled totaled came rose fell grew "
        "serves served appointed named who which new annual time full"
    )
)
_ENDINGS = {"", *".,;:()", *STOP_WORDS - {"s"}, "since", "last", "near"}
_MOVED = {"rose", "fell", "grew"}
_NOT_ITS_OWN = re.compile(
    r"\b(?:deputy|vice|assistant|acting|interim|co|regional|part|minority|partly|jointly)\W*\Z"
    r"|\([^)]*\Z|\b(?:whose|of which|he|she|they)\b",
    re.IGNORECASE,
)


class Column:
    def __init__(self, label: str, examples: Sequence[str] = ()) -> None:
        """`examples` are the values that it already has."""
        self.label, self.years = label, set(_YEAR.findall(label))
        name = _name_of(label)
        known = next((one for one in load_wordings() if name in map(_name_of, one.names)), None)
        own = re.sub(r"^(?:number of|date|year|total) (?=\w)| (?:name|date|year|count)$", "", name)
        self.wording = known or Wording(names=[name, own], kind=_kind_of(label, examples))

    @cached_property
    def terms(self) -> list[str]:
        return terms(" ".join([*self.wording.names, *self.wording.before, *self.wording.after]))

    def in_record(self, record: str) -> list[str]:
        fields, names = fields_in(record), set(map(_name_of, self.wording.names))
        row_years = {value for label, value in fields if _name_of(label) in ("year", "fiscal year", "financial year")}
        return [
            value
            for label, value in fields
            if _name_of(label) in names and self.years <= (set(_YEAR.findall(label)) or row_years)
        ]

    def in_prose(self, sentence: str) -> Iterator[Value]:
        text, values = plain(sentence), values_in(sentence)
        if self.years and set(_YEAR.findall(text)) != self.years:
            return
        own = [value for value in values if self._is_of_its_kind(value)]
        for cue in self.wording.before or self.wording.names:
            head, _, link = cue.partition(" ... ")
            for found in self._places_of(head, text):
                following = (value for value in own if value.start >= found.end())
                linked = (v for v in following if not link or words(text[: v.start])[-1] == link)
                if (value := next(linked, None)) and self._joins(found.end(), value.start, text, values):
                    is_its_holder = not link and value.kind == "name" and words(text[: value.start])[-1] == "of"
                    if self._is_whole(value, text) and not is_its_holder:
                        yield value
                        yield from _rest_of_series(value, own, text)
        for cue in self.wording.after or (
            [] if self.wording.before or self.wording.kind == "date" else self.wording.names
        ):
            for found in self._places_of(cue, text):
                value = next((value for value in reversed(own) if value.end <= found.start()), None)
                if value and self._joins(value.end, found.start(), text, values) and _may_precede(value, found, text):
                    yield value

    def _is_of_its_kind(self, value: Value) -> bool:
        kind = self.wording.kind
        return (
            value.kind == kind
            or (value.kind == "count" and kind == "code")
            or (kind == "date" and bool(_YEAR.fullmatch(value.text)))
        )

    def _is_whole(self, value: Value, text: str) -> bool:
        """Not "led by American investors", nor "employed 46 managers"."""
        following = re.match(r"\s*([^\W_]+|\S?)", text[value.end :])
        word = following[1].lower() if following else ""
        is_ended = word in (*_ENDINGS, *self.wording.units, *words(" ".join(self.wording.names)))
        return (is_ended and not value.text.endswith(" The")) or value.kind in ("date", "money", "percent")

    def _places_of(self, cue: str, text: str) -> Iterator[re.Match[str]]:
        pattern = r"[\s-]".join(map(re.escape, cue.split()))
        found = re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE) if cue else iter(())
        return (match for match in found if not _NOT_ITS_OWN.search(text[: match.start()]))

    def _joins(self, start: int, end: int, text: str, values: Sequence[Value]) -> bool:
        between = text[start:end]
        for value in (value for value in values if start <= value.start and value.end <= end):
            between = between.replace(value.text, " ")
        said = words(between)
        is_level = not _MOVED & set(said) or said[-1] == "to"  # "rose by 5" is not 5
        is_one_clause = ";" not in between and (self.wording.kind == "name" or not {"and", "by"} & set(said[-1:]))
        return set(said) <= _BETWEEN and is_level and is_one_clause and "and" not in said[:1]


def _may_precede(value: Value, cue: re.Match[str], text: str) -> bool:
    """In "Jo Lin is its chair" but not in "Acme's chair" or "sold to Acme, the chair said"."""
    between = text[value.end : cue.start()]
    if value.kind != "name":
        return set(words(between)) <= {"full", "time", "in"}
    is_verb = cue[0].lower() in ("founded", "owns", "chairs", "audits")
    is_placed = words(text[: value.start])[-1:] in (["in"], ["at"], ["of"], ["from"], ["to"])
    return not is_placed and (not between.strip() if is_verb else bool(between.strip()) and between[0] not in "'’")


def _rest_of_series(value: Value, values: Sequence[Value], text: str) -> Iterator[Value]:
    """Two founders are two values, so that the cell is not filled with half the truth."""
    return (other for other in values if text[value.end : other.start].strip() in ("and", "or", "&"))


def _name_of(label: str) -> str:
    bare = re.sub(r"\(.*?\)", " ", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label))
    return " ".join(word for word in words(_YEAR.sub(" ", bare)) if word != "fy")


def _kind_of(label: str, examples: Sequence[str]) -> Kind:
    kinds = Counter(values[0].kind for example in examples[:20] if len(values := values_in(f"in {example}")) == 1)
    by_label = next((kind for kind, cue in _KINDS_BY_LABEL.items() if re.search(cue, label.lower())), None)
    by_example = kinds.most_common(1)[0][0] if kinds else None
    return (by_label if by_example == "count" and by_label else by_example or by_label) or "name"
