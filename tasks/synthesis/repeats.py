"""Findings that say the same."""

from collections.abc import Sequence
from functools import lru_cache

from shoeleather.records import Finding
from shoeleather.rules.checks import check_statement, omitted_figures
from shoeleather.rules.relating import Relation, agreement_of
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import terms

SAME_WORDING = 0.8


def group_repeats(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Findings that say the same in nearly the same words. One changed figure or added "not" keeps them apart."""
    groups: list[list[Finding]] = []
    for finding in findings:
        group = next((group for group in groups if _same(group[0].quotes[0].text, finding.quotes[0].text)), None)
        if group:
            group.append(finding)
        else:
            groups.append([finding])
    return groups


def corroborates(other: Finding, finding: Finding) -> bool:
    """Whether another source's quote says all that this one does."""
    ours, theirs = finding.quotes[0], other.quotes[0]
    return ours.source != theirs.source and _is_borne_out(ours.text, theirs.text)


def _same(first: str, second: str) -> bool:
    return _shares_wording(second, first) and _is_borne_out(first, second) and not omitted_figures(first, second)


def _is_borne_out(text: str, quote: str) -> bool:
    if not _shares_wording(text, quote):
        return False
    if agreement_of(text, quote) == Relation.SAME:
        return True
    return _numbers(text) <= _numbers(quote) and all(check.passed for check in check_statement(text, [quote]))


def _shares_wording(text: str, quote: str) -> bool:
    return len(_terms(text) & _terms(quote)) >= SAME_WORDING * len(_terms(text))


# Every pair of a question's quotes is compared, so each is read once, and the checks run only on likely pairs.
@lru_cache(maxsize=2000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=2000)
def _numbers(text: str) -> frozenset[object]:
    return frozenset(figure.number for figure in ParsedText([text]).figures)
