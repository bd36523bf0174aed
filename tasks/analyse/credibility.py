"""What a job's sources are worth."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from shoeleather.records import Finding, Origin, Source
from shoeleather.rules.confidence import Independence, Support, age_in_years
from shoeleather.settings.source_classes import SourceClass, SourceClasses


class Credibility:
    def __init__(self, classes: SourceClasses, sources: Mapping[str, Source], text_of: Callable[[str], str]) -> None:
        @cache
        def class_of(sha256: str) -> SourceClass:
            source, text = sources[sha256], text_of(sha256)
            if source.origin == Origin.LOCAL and not (source.connector and source.url.startswith("http")):
                return classes.of_file(source.name, source.title, text)
            return classes.of_page(source.url, source.title, text)

        self.class_of = class_of
        self._sources = sources
        self._independence = Independence(sources, text_of)

    def independent(self, findings: Iterable[Finding]) -> int:
        return self._independence.count(finding.quotes[0] for finding in findings)

    def support(self, findings: Iterable[Finding]) -> Support:
        quotes = [finding.quotes[0] for finding in findings]
        best = max((self.class_of(quote.source) for quote in quotes), key=lambda found: found.weight)
        weighty = self._independence.count(quote for quote in quotes if self.class_of(quote.source).weight)
        ages = [age_in_years(self._sources[quote.source]) for quote in quotes]
        return Support(best.name, best.weight, weighty, None if None in ages else min(age or 0 for age in ages))
