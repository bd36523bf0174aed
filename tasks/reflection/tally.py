"""Which connectors, sites and queries lay behind the findings that a person has signed off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from pydantic import BaseModel

from shoeleather.records import Finding, ReviewStatus
from shoeleather.report.signoff.applying import reviewed_findings
from shoeleather.store.files import read_record
from shoeleather.store.folder import JobFolder
from tasks.intake.planning import Plan

Cause = tuple[str, str, str, str]
"""The first four fields of a tally."""


class Tally(BaseModel):
    kind: str
    """connector, site, file or query"""
    name: str
    playbook: str = ""
    """Of a connector or query that came from one."""
    topic: str = ""
    accepted: int = 0
    rejected: int = 0


def decided_findings(folder: JobFolder) -> list[Finding]:
    verdicts = (ReviewStatus.ACCEPTED, ReviewStatus.REJECTED)
    return [finding for finding in reviewed_findings(folder) if finding.review and finding.review.status in verdicts]


def tally(found: Iterable[tuple[Cause, Finding]]) -> list[Tally]:
    """Each run of a watch inherits its decisions, so the same words count once."""
    verdicts: dict[Cause, dict[str, str]] = defaultdict(dict)
    for cause, finding in found:
        verdicts[cause][finding.quotes[0].text] = finding.review.status if finding.review else ""
    return [
        Tally(kind=kind, name=name, playbook=playbook, topic=topic, accepted=accepted, rejected=len(own) - accepted)
        for (kind, name, playbook, topic), own in sorted(verdicts.items())
        for accepted in [list(own.values()).count(ReviewStatus.ACCEPTED)]
    ]


def causes_in(folder: JobFolder) -> Iterator[tuple[Cause, Finding]]:
    plan, coverage = read_record(folder.version_file("plan", 1), Plan), folder.coverage()
    playbook, topics = (plan.playbook.name, plan.playbook.topics) if plan.playbook else ("", [])
    listed = {source.name for topic in topics for source in topic.sources}
    templates = {
        query: (template, question.topic.name)
        for question in plan.questions
        if question.topic
        for query, template in zip(question.queries, question.topic.queries, strict=True)
    }
    source_at = {attempt.address: attempt.source for attempt in coverage}
    finders = defaultdict(list)
    for attempt in coverage:
        for url in attempt.results:
            finders[source_at.get(url.partition("#")[0])].append(attempt)
    for finding in decided_findings(folder):
        source = folder.source(finding.quotes[0].source)
        found_by = finders[source.sha256]
        connectors = {source.connector, *(attempt.where for attempt in found_by if attempt.lookup)} - {""}
        causes = {("connector", name, playbook * (name in listed), "") for name in connectors}
        standard = [templates[attempt.what] for attempt in found_by if attempt.what in templates and not attempt.lookup]
        causes |= {("query", template, playbook, topic) for template, topic in standard}
        if not source.connector:
            site = (urlsplit(source.url).hostname or "").removeprefix("www.")
            causes.add(("file", source.name, "", "") if source.name else ("site", site, "", ""))
        yield from ((cause, finding) for cause in causes)
