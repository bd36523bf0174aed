"""Findings: code cuts each quote from the stored text, so no model ever types one."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from shoeleather.records import Finding, Quote, Source
from shoeleather.records.evidence import Identity
from shoeleather.report.render import render
from shoeleather.rules.checks import check_statement
from shoeleather.store.folder import JobFolder
from tasks.answer.evidence import Excerpt
from tasks.identities import Identities

TEXTS_IN_MEMORY = 8


class FindingRegister:
    """One finding for each span, whose id and claim stay the same for the life of the job."""

    def __init__(self, folder: JobFolder, sources: Mapping[str, Source], identities: Identities) -> None:
        self._folder = folder
        self._sources = sources
        self._identities = identities
        self._text = lru_cache(TEXTS_IN_MEMORY)(folder.text)
        self._by_span = {finding.key: finding for finding in folder.findings()}

    def findings_for(self, excerpts: Sequence[Excerpt]) -> list[Finding]:
        findings = [self._by_span.get(excerpt.key) or self._create(excerpt) for excerpt in excerpts]
        for excerpt, finding in zip(excerpts, findings, strict=True):
            if finding.identity != (identity := self._identity(excerpt)):  # a later source showed who is who
                finding.identity = identity
                self.store(finding)
        return findings

    def store(self, finding: Finding) -> None:
        source = self._sources[finding.quotes[0].source]
        self._folder.store_finding(finding, render("finding.md", finding=finding, source=source))

    def _identity(self, excerpt: Excerpt) -> Identity | None:
        return excerpt.link or self._identities.of(excerpt)

    def _create(self, excerpt: Excerpt) -> Finding:
        source = self._sources[excerpt.source]
        quote = Quote.cut(source, self._text(source.sha256), excerpt.start, excerpt.end, excerpt.is_record)
        finding = Finding(
            id=f"{len(self._by_span) + 1:06}",
            claim=" ".join(quote.text.split()),
            quotes=[quote],
            origin=source.origin,
            identity=self._identity(excerpt),
            checks=check_statement(quote.text, [quote.text], source.title),
        )
        self.store(finding)
        self._by_span[excerpt.key] = finding
        return finding
