"""Sign-offs as examples for `research compile`: of these sentences, a person kept those."""

import json
from pathlib import Path

from shoeleather.brief import MAX_TEXT
from shoeleather.records import Finding, Origin, ReviewStatus
from shoeleather.records.printable import plain
from shoeleather.report.signoff.applying import unreviewed_report
from shoeleather.store.files import write_atomically
from shoeleather.store.folder import JobFolder
from shoeleather.text.terms import terms
from tasks.reflection.tally import decided_findings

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
