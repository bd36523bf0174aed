"""Learns from sign-offs: proposes changes to the playbooks, and keeps examples for `research compile`."""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel
from ruamel.yaml import YAML

from shoeleather.brief import MAX_TEXT
from shoeleather.errors import ShoeleatherError
from shoeleather.records import Finding, JobStatus, Origin, ReviewStatus
from shoeleather.records.printable import plain
from shoeleather.report.signoff import reviewed_findings, unreviewed_report
from shoeleather.settings.playbooks import (
    EVERY_JOB,
    SHIPPED_PLAYBOOKS,
    Exclusions,
    Playbook,
    load_exclusions,
    load_playbook,
    own_playbook,
    playbook_file,
)
from shoeleather.settings.schema import Settings
from shoeleather.store.files import read_record, write_atomically, write_record
from shoeleather.store.folder import JobFolder
from shoeleather.text.terms import terms
from tasks.collect.memory import remembered_jobs
from tasks.plan.questions import Plan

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


# One decision may be a slip, or about one odd page.
FEWEST_DECISIONS = 2
CLEAR_SHARE = 0.75


class Proposal(BaseModel):
    playbook: str
    reasons: list[str]
    before: str
    after: str
    diff: str


def propose(tallies: Sequence[Tally], home: Path) -> list[Proposal]:
    proposals = []
    for name in (*SHIPPED_PLAYBOOKS, EVERY_JOB):
        loaded = load_exclusions(home) if name == EVERY_JOB else load_playbook(name, home)
        yaml, before = _yaml(), _text_of(name, home)
        content = yaml.load(before) or {}
        own = [one for one in tallies if (one.playbook if one.playbook in SHIPPED_PLAYBOOKS else EVERY_JOB) == name]
        if reasons := list(
            _amend(content, own, loaded) if isinstance(loaded, Playbook) else _exclude(content, own, loaded)
        ):
            yaml.dump(content, after := io.StringIO())
            lines = before.splitlines(keepends=True), after.getvalue().splitlines(keepends=True)
            diff = "".join(unified_diff(*lines, f"a/playbooks/{name}.yaml", f"b/playbooks/{name}.yaml"))
            proposals.append(Proposal(playbook=name, reasons=reasons, before=before, after=after.getvalue(), diff=diff))
    return proposals


def accept(proposals: Sequence[Proposal], home: Path) -> list[Path]:
    for proposal in proposals:
        if _text_of(proposal.playbook, home) not in (proposal.before, proposal.after):
            raise ShoeleatherError(f"The {proposal.playbook} playbook has changed since. Run `research reflect` again.")
    for proposal in proposals:
        write_atomically(own_playbook(home, proposal.playbook), proposal.after)
    return [own_playbook(home, proposal.playbook) for proposal in proposals]


def _exclude(content: dict[str, Any], tallies: Sequence[Tally], exclusions: Exclusions) -> Iterator[str]:
    standing = exclusions.model_dump()
    for one in filter(_is_bad, tallies):
        field = {"connector": "exclude_sources", "site": "exclude_domains"}.get(one.kind)
        if field and one.name not in standing[field]:
            standing[field].append(one.name)
            content[field] = standing[field]
            yield f"Drop the {one.kind} {one.name}: {_record(one)}."


def _amend(content: dict[str, Any], tallies: Sequence[Tally], playbook: Playbook) -> Iterator[str]:
    for written, topic in zip(content["topics"], playbook.topics, strict=True):
        sources, queries = list(topic.sources), list(topic.queries)
        for one in tallies:
            if one.kind == "connector" and _is_bad(one) and one.name in (source.name for source in sources):
                sources = [source for source in sources if source.name != one.name]
                written["sources"] = [
                    s.model_dump(exclude_defaults=True) if s.options or s.screens else s.name for s in sources
                ]
                yield f"Drop the connector {one.name} from “{topic.name}”: {_record(one)}."
            elif one.kind == "query" and one.topic == topic.name and one.name in queries:
                if _is_bad(one) and len(queries) > 1:
                    queries.remove(one.name)
                    yield f"Drop the query “{one.name}”: {_record(one)}."
                elif _is_good(one) and not any(_is_good(t) and t.name == queries[0] for t in tallies):
                    queries.insert(0, queries.pop(queries.index(one.name)))
                    yield f"Search for “{one.name}” first: {_record(one)}."
        if queries != topic.queries:
            written["queries"] = queries


def _is_bad(one: Tally) -> bool:
    return one.rejected >= max(FEWEST_DECISIONS, CLEAR_SHARE * (one.accepted + one.rejected))


def _is_good(one: Tally) -> bool:
    return one.accepted >= max(FEWEST_DECISIONS, CLEAR_SHARE * (one.accepted + one.rejected))


def _record(one: Tally) -> str:
    return f"of its findings, {one.accepted} were accepted and {one.rejected} rejected"


def _text_of(name: str, home: Path) -> str:
    path = own_playbook(home, name) if name == EVERY_JOB else playbook_file(name, home)
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def _yaml() -> YAML:
    """It keeps comments and layout, so that the diff shows only the change."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


MOST_SENTENCES = 12


def decisions_file(home: Path, job_id: str) -> Path:
    return home / "examples" / f"decisions-{job_id}.jsonl"


def write_examples(folder: JobFolder, home: Path) -> int:
    """Returns how many. They replace the job's earlier ones."""
    decided = {f.id: f for f in decided_findings(folder) if terms(f.claim) and len(f.quotes[0].text) <= MAX_TEXT}
    examples = [
        _example(question.text, [decided[one] for one in sorted(question.finding_ids) if one in decided])
        for question in unreviewed_report(folder).questions
        if terms(question.text) and len(question.text) <= MAX_TEXT and decided.keys() & set(question.finding_ids)
    ]
    file = decisions_file(home, folder.path.name)
    file.unlink(missing_ok=True)
    if examples:
        write_atomically(file, "".join(json.dumps(example) + "\n" for example in examples), mode=0o600)
    return len(examples)


def _example(question: str, findings: list[Finding]) -> dict[str, object]:
    shown = findings[:MOST_SENTENCES]
    kept = [n for n, f in enumerate(shown, 1) if f.review and f.review.status == ReviewStatus.ACCEPTED]
    return {
        "step": "select",
        "question": question,
        "sentences": [plain(finding.quotes[0].text) for finding in shown],
        "picks": [{"sentence": number} for number in kept],
        # The user's files may score a prompt, but never become part of one that other jobs send.
        "held_out": True if any(finding.origin != Origin.PUBLIC for finding in shown) else None,
    }


class Reflection(BaseModel):
    jobs: int = 0
    """Those with sign-offs."""
    examples: int = 0
    tallies: list[Tally] = []
    proposals: list[Proposal] = []
    warnings: list[str] = []


def reflection_file(settings: Settings) -> Path:
    return settings.data_dir / "reflection.json"


def reflect_on_jobs(settings: Settings) -> Reflection:
    reflection, found = Reflection(), list[tuple[Cause, Finding]]()
    for folder in (folder for folder in remembered_jobs(settings) if folder.review_file.exists()):
        try:
            if folder.job().status in (JobStatus.COMPLETED, JobStatus.STOPPED):
                found += causes_in(folder)
                reflection.examples += write_examples(folder, settings.home)
                reflection.jobs += 1
        except ShoeleatherError as error:
            reflection.warnings.append(str(error))
    reflection.tallies = tally(found)
    reflection.proposals = propose(reflection.tallies, settings.home)
    write_record(reflection_file(settings), reflection)
    return reflection
