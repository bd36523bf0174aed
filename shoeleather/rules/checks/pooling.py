"""Catches one assertion that is pieced together from the words of two sources."""

import re
from bisect import bisect
from collections.abc import Iterator

from shoeleather.rules.checks.evidence import Grounds
from shoeleather.rules.checks.libel import accusing_words, is_borne
from shoeleather.rules.checks.names import unsupported_names
from shoeleather.rules.checks.numbers import unsupported_dates, unsupported_figures
from shoeleather.text.names import spell
from shoeleather.text.parsed import ParsedText
from shoeleather.text.tokens import Spelled

# Where a clause or a noun phrase begins. A time or a place belongs to the assertion beside it.
_JOINT = re.compile(
    r"[;:()—]|[,.] (?!(?:in|at|on) )|(?<!\bin)(?<!\bat)(?<!\bon) (?=(?:the|its|their|an?) )"
    r"| (?:and|but|yet|while|whereas|although|though|than|that|who|whose|which|when|after|before|against|versus|not) "
)
_OPENING_TIME_OR_PLACE = re.compile(r"(?:In|On|At) (?:[^,]|, (?=\d{4}))*, ")


def pooling_faults(text: ParsedText, sources: list[Grounds]) -> Iterator[str]:
    """Finds what is pieced together from several sources.

    The names, figures, dates and accusations of each part of the statement must all be in one source.
    """
    if len(sources) < 2:
        return
    spans = {name[0]: Spelled(name[0].start, name[-1].end, spell(name, text.text)) for name in text.names}
    accusing = accusing_words(text)
    facts: list[Spelled] = sorted([*spans.values(), *text.figures, *text.dates, *accusing], key=lambda one: one.start)
    lacking = [
        {
            *(spans[name[0]] for name in unsupported_names(text, source)),
            *unsupported_figures(text, source),
            *unsupported_dates(text, source),
            *(word for word in accusing if not is_borne(word, source.quotes)),
        }
        for source in sources
    ]
    opening = _OPENING_TIME_OR_PLACE.match(text.text)
    joints = [found.start() for found in _JOINT.finditer(text.text, opening.end() if opening else 0)]
    parts: dict[int, list[Spelled]] = {}
    for fact in facts:
        if not all(fact in own for own in lacking):  # that is another check's fault
            parts.setdefault(bisect(joints, fact.start), []).append(fact)
    for part in parts.values():
        if not any(own.isdisjoint(part) for own in lacking):
            listed = ", ".join(f'"{fact.spelling}"' for fact in part)
            yield f"no one place in the sources has all of {listed}: give each place's fact a clause of its own"
