"""Makes findings. Code cuts each quote from the stored text, so no model ever types one."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from prompts.steps import Assistant
from shoeleather.records import Finding, Quote, Source, Translation
from shoeleather.records.evidence import Identity
from shoeleather.report.render import render
from shoeleather.rules.checks import check_statement
from shoeleather.rules.checks.numbers import figures_not_in
from shoeleather.store.folder import JobFolder
from shoeleather.text.terms import is_latin
from tasks.collect.identities import Identities
from tasks.evidence import Excerpt
from tasks.vetting import Rejection, holds_link_or_marker, one_line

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


# Below this, a short line of names and figures is taken to be English.
MIN_CONFIDENCE = 0.9


def foreign_language(text: str) -> str | None:
    language, confidence = _identifier().classify(text)
    return str(language) if language != "en" and (confidence >= MIN_CONFIDENCE or not is_latin(text)) else None


def translate(assistant: Assistant, quote: str, language: str) -> Translation | Rejection | None:
    if not (reply := assistant.translate(one_line(quote))) or not (text := one_line(reply[0])):
        return None
    reasons = [f"{figure} is not in the quote" for figure in figures_not_in(text, quote)]
    if holds_link_or_marker(text) and not holds_link_or_marker(quote):
        reasons.append("it adds a link or a citation")
    if reasons:
        return Rejection(kind="translation", text=text, reasons=reasons)
    return Translation(text=text, language=language, model=reply[1])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
