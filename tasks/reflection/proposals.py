"""Changes to the playbooks that the sign-offs speak for. Nothing changes until the user accepts them."""

import io
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from shoeleather.errors import ShoeleatherError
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
from shoeleather.store.files import write_atomically
from tasks.reflection.tally import Tally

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
