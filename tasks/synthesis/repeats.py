"""Findings that say the same."""

from collections.abc import Sequence
from functools import lru_cache

from shoeleather.checks import check_statement, omitted_figures
from shoeleather.records import Finding
from shoeleather.text.parsed import ParsedText
from shoeleather.text.terms import terms, words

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
    if ours.source == theirs.source:
        return False
    said = _terms(ours.text)
    if len(said & _terms(theirs.text)) < SAME_WORDING * len(said) or not _numbers(ours.text) <= _numbers(theirs.text):
        return False
    return all(check.passed for check in check_statement(ours.text, [theirs.text]))


def _same(first: str, second: str) -> bool:
    first_words, second_words = _words(first), _words(second)
    if len(first_words & second_words) < SAME_WORDING * len(first_words | second_words):
        return False
    if _numbers(first) != _numbers(second):
        return False
    return not omitted_figures(first, second) and all(check.passed for check in check_statement(first, [second]))


# Every pair of a question's quotes is compared, so each is read once, and the checks run only on likely pairs.
@lru_cache(maxsize=2000)
def _words(text: str) -> frozenset[str]:
    return frozenset(words(text))


@lru_cache(maxsize=2000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@lru_cache(maxsize=2000)
def _numbers(text: str) -> frozenset[object]:
    return frozenset(figure.number for figure in ParsedText([text]).figures)
