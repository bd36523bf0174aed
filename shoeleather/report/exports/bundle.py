"""Writes one Markdown file that holds the report and the text of its sources."""

import re
from collections.abc import Iterator

from shoeleather.records.printable import visible
from shoeleather.report.changes.render import render_changes
from shoeleather.report.exports.sharing import SharedJob
from shoeleather.report.markdown import escape, link
from shoeleather.report.views import ReportView


def bundle_parts(job: SharedJob) -> Iterator[str]:
    report = job.report()
    if changes := job.changes():
        yield render_changes(changes, report.goal) + "\n"
    yield job.markdown()
    cited = ReportView(report).cited_sources()
    if cited:
        yield "\n# The text of the sources\n"
    for number, source, _ in cited:
        text = visible(job.text(source.sha256).replace("\f", "\n")).rstrip("\n")
        # Longer than any in the text, so that the text cannot end its own block.
        fence = "`" * (max(map(len, re.findall(r"`{2,}", text)), default=2) + 1)
        place = escape(source.name) or link(source.url)
        yield f"\n## \\[{number}\\] {escape(source.title)}\n\n{place}. SHA-256 {source.sha256}.\n\n"
        yield f"{fence}text\n{text}\n{fence}\n"
    for version, earlier in job.history.items():
        yield f"\n# Earlier version {escape(version)}\n\n{job.earlier_markdown(earlier)}"
