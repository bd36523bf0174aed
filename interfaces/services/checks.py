"""The pipeline's checks, run on the user's own draft or claims. No Prefect server is needed, and no job is changed."""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel, StrictFloat, StrictInt, StrictStr, ValidationError

from connectors.errors import Unavailable, Unreadable
from connectors.http import HttpClient
from connectors.models.cross_encoders import Entailment
from connectors.models.gate import Gate
from connectors.models.replies import Replies
from connectors.models.selection import choose_models
from connectors.readers import read_document
from connectors.readers.base import clean
from connectors.readers.decoding import decode
from prompts.asker import STEP_TIERS
from prompts.probes import Probes
from prompts.steps import Assistant
from shoeleather.brief import Brief
from shoeleather.errors import Say, ShoeleatherError, UsageError
from shoeleather.records import Quote
from shoeleather.records.evidence import failures
from shoeleather.rules.checks.evidence import Cited, Claim, blocks_of
from shoeleather.rules.checks.statement import Comparison, Meaning
from shoeleather.rules.relating import Relation
from shoeleather.settings import Settings
from shoeleather.store.documents import open_document
from shoeleather.store.files import DamagedFile, read_record, sha256
from shoeleather.store.folder import JobFolder
from shoeleather.store.index import Index
from shoeleather.store.ledger import Ledger
from shoeleather.text.blocks import CELL_SEPARATOR, Block
from shoeleather.text.drafts import read_draft
from shoeleather.text.printed_tables import Piece, printed_table
from shoeleather.text.structure.compose import compose
from shoeleather.text.structure.plain_text import plain_blocks
from tasks.answer.library import Library
from tasks.answer.support import supporting_quotes
from tasks.checking import Checker, Verdict, relation_to
from tasks.collect.extracting import basic_aids
from tasks.collect.identities import Identities
from tasks.evidence import Excerpt
from tasks.plan.intake import Intake

MAX_SENTENCES = 10_000
MAX_EVIDENCE = 1_000_000  # characters

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_WANTED = {"id": "a string or a number", "claim": "a string", "evidence": "a string, or a list of strings"}


class Pair(BaseModel):
    id: StrictStr | StrictInt | StrictFloat
    claim: str
    evidence: list[str]

    def as_claim(self) -> Claim:
        return Claim(self.claim, [_cited(text) for text in self.evidence if text.strip()])


class Judged(BaseModel):
    id: str | int | float
    verdict: Verdict
    reasons: list[str]


class CitedQuote(Quote):
    title: str
    cited_as: str
    """A local file's name, or a URL."""


class JudgedSentence(Judged):
    text: str
    quotes: list[CitedQuote] = []
    disputed_by: list[CitedQuote] = []
    """Of a supported sentence: what other sources say against it."""


class Unchecked(BaseModel):
    kind: str
    text: str


class CheckedDraft(BaseModel):
    job_id: str
    sentences: list[JudgedSentence]
    unchecked: list[Unchecked]
    unread: list[str]
    """The parts of the draft that its reader could not read."""


@contextmanager
def open_checker(
    settings: Settings,
    models_config: str | None,
    chat_model: str | None,
    budget_usd: float,
    say: Say,
    job: JobFolder | None = None,
) -> Iterator[Checker]:
    """Opens a checker with the models that a job would have. `job` is the one whose quotes the judge will be shown."""
    is_private = job is not None and read_record(job.intake_file, Intake).brief.private
    said: set[str] = set()

    def note_failure(step: str, error: ShoeleatherError) -> None:
        if str(error) not in said:
            said.add(str(error))
            say(f"Warning: the {step} failed: {error}")

    with ExitStack() as stack:
        client = stack.enter_context(HttpClient(contact=settings.contact))
        tiers = choose_models(client, settings, models_config, chat_model, is_private)
        ledger = Ledger(Path(stack.enter_context(tempfile.TemporaryDirectory()), "ledger.jsonl"), budget_usd, say)
        gate = Gate(client, settings, tiers, ledger, Replies(settings.data_dir / "cache" / "replies"))
        try:
            entailment = stack.enter_context(Entailment.opened(settings.entailment_model, settings.data_dir))
            if entailment:
                entailment.load()
        except Unavailable as error:
            raise ShoeleatherError(f"{error} To check without it, set RESEARCH_ENTAILMENT_MODEL=none.") from error
        probes = Probes(gate, settings.probes_dir, say)
        assistant = Assistant(gate, note_failure, settings.programs_dir, probes=probes)
        judge = tiers[STEP_TIERS["judge"]] if assistant.can("judge") else None
        checkers = ["code", *([entailment.name] if entailment else [])]
        checkers += [f"{judge.label} as judge, within ${budget_usd:g}"] if judge else []
        say(f"Checking with: {'; '.join(checkers)}.")
        if not (entailment or judge):
            say("With no entailment model, only close restatements pass.")
        yield Checker(assistant, entailment)
        if judge:
            say(f"The judge cost ${ledger.spent_usd:.4f}.")


def read_pairs(data: bytes, name: str) -> list[Pair]:
    """Reads all the pairs or none, so that a slip on the last line does not waste a paid judge's work."""
    try:
        lines = clean(decode(data, None)).split("\n") if data else []
    except Unreadable as error:
        raise UsageError(f"{name} cannot be read: {error}.") from error
    pairs = [_pair(line, f"{name}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not pairs:
        raise UsageError(f"{name} holds no pairs.")
    return pairs


def check_pairs(checker: Checker, pairs: Sequence[Pair]) -> list[Judged]:
    claims = {at: claim for at, pair in enumerate(pairs) if (claim := pair.as_claim()).cited and claim.text.strip()}
    results = dict(zip(claims, checker.check_all(list(claims.values())), strict=True))
    judged = []
    for at, pair in enumerate(pairs):
        if checks := results.get(at):
            judged.append(Judged(id=pair.id, verdict=checker.verdict(claims[at], checks), reasons=failures(checks)))
        else:
            missing = "claim" if any(map(str.strip, pair.evidence)) else "evidence"
            judged.append(Judged(id=pair.id, verdict="unsupported", reasons=[f"the {missing} is empty"]))
    return judged


class Draft:
    def __init__(self, data: bytes, name: str, settings: Settings) -> None:
        try:
            document = read_document(data, name, aids=basic_aids(settings))
        except Unreadable as error:
            raise UsageError(str(error)) from error
        self.sha256 = sha256(data)
        self.unread = document.shortfalls
        self.pieces = list(read_draft(document.text, document.places))
        self.sentences = [piece.text for piece in self.pieces if not piece.set_aside_as]
        if not self.sentences:
            raise UsageError("The draft has no sentence to check. Headings, questions and references are not checked.")
        if len(self.sentences) > MAX_SENTENCES:
            raise UsageError(f"The draft has more than {MAX_SENTENCES:,} sentences. Check it in parts.")


def check_draft(checker: Checker, draft: Draft, folder: JobFolder, say: Say) -> CheckedDraft:
    """What the job kept out of its report is no evidence here either: a namesake's record, or a similar name's."""
    identities = Identities(read_record(folder.intake_file, Intake).brief)
    subject = folder.report().subject if folder.report_file.exists() else None
    if subject and folder.report().ownership:
        identities.resolve(subject)
    with ExitStack() as stack:
        index = stack.enter_context(closing(Index()))
        for source in (source for source in folder.sources() if not source.is_near_match):
            if source.sha256 == draft.sha256:
                say(f"The job read this very draft, as {source.name or source.url}. That copy is not used as evidence.")
                continue
            if sha256(folder.text(source.sha256)) != source.text_sha256:
                raise DamagedFile(f"{folder.text_file(source.sha256)} has changed. Run `research verify`.")
            document = open_document(folder, source)
            index.add(source, document, hidden=identities.sort(source, document))
        if not index.sources:
            raise ShoeleatherError(f"Job {folder.path.name} has no sources to check the draft against.")
        if subject and identities.learn(index, [subject.name]):
            index = stack.enter_context(closing(identities.without_namesakes(index)))
        library = Library(index, None)
        sentences = _check_sentences(checker, library, folder, draft.sentences, subject.name if subject else "")
    unchecked = [Unchecked(kind=piece.set_aside_as, text=piece.text) for piece in draft.pieces if piece.set_aside_as]
    return CheckedDraft(job_id=folder.job().id, sentences=sentences, unchecked=unchecked, unread=draft.unread)


def check_text(text: str, folder: JobFolder, settings: Settings, say: Say) -> CheckedDraft:
    """Checks a pasted draft with the models and the budget that the command has by default."""
    draft = Draft(text.encode(errors="replace"), "draft.md", settings)
    with open_checker(settings, None, None, Brief.model_fields["budget_usd"].default, say, folder) as checker:
        return check_draft(checker, draft, folder, say)


def _best_claim(checker: Checker, options: Sequence[Claim]) -> Claim:
    """Takes the first quotes that pass with no judge. Failing that, a judge gets the most that code does not veto."""

    def faults(claim: Claim) -> int:
        return len(failures(checker.check_all([claim], judge=False)[0]))

    if passing := next((claim for claim in options if not faults(claim)), None):
        return passing
    [closest] = options[0].cited
    around = [claim for claim in options if closest in claim.cited]
    if checker.has_judge:
        return min(reversed(around), key=lambda claim: len(failures(Comparison(claim).checks(Meaning.JUDGE))))
    return min((claim for claim in around if all(one.source == closest.source for one in claim.cited)), key=faults)


def _check_sentences(
    checker: Checker, library: Library, folder: JobFolder, texts: Sequence[str], subject: str
) -> list[JudgedSentence]:
    sources = library.index.sources
    document = cache(lambda digest: open_document(folder, sources[digest]))

    def claim_on(text: str, excerpts: Sequence[Excerpt]) -> Claim:
        return Claim(text, [Cited(e.text, e.source, document(e.source), e.start) for e in excerpts], subject=subject)

    def shown(quote: Cited) -> CitedQuote:
        source, whole = sources[quote.source], document(quote.source)
        is_record = any(block.is_record for block in blocks_of(quote)[:1])
        cut = Quote.cut(source, whole.text, quote.start, quote.start + len(quote.text), is_record)
        return CitedQuote(**cut.model_dump(), title=source.title, cited_as=source.name or source.url)

    options = {text: [claim_on(text, excerpts) for excerpts in supporting_quotes(library, text)] for text in texts}
    claims = {text: _best_claim(checker, own) for text, own in options.items() if own}
    results = dict(zip(claims, checker.check_all(list(claims.values())), strict=True))

    def judged(number: int, text: str) -> JudgedSentence:
        if text not in claims:
            reasons = ["no passage of the job's sources has enough of its words"]
            return JudgedSentence(id=number, text=text, verdict="unsupported", reasons=reasons)
        verdict, used = checker.verdict(claims[text], results[text]), {one.source for one in claims[text].cited}
        others = [one.cited[0] for one in options[text] if len(one.cited) == 1 and one.cited[0].source not in used]
        disputing = (other for other in others if relation_to(text, [other.text]) == Relation.CONFLICT)
        return JudgedSentence(
            id=number,
            text=text,
            verdict=verdict,
            reasons=failures(results[text]),
            quotes=list(map(shown, claims[text].cited)),
            disputed_by=[shown(other) for other in disputing if verdict == "supported"],
        )

    return [judged(number, text) for number, text in enumerate(texts, 1)]


def _pair(line: str, where: str) -> Pair:
    try:
        row = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise UsageError(f'{where} is not a JSON object. Write one a line: {{"id": …, "claim": …, "evidence": …}}')
    fields = {key.strip().lower(): _cleaned(value) for key, value in row.items()}
    if isinstance(fields.get("evidence"), str):
        fields["evidence"] = [fields["evidence"]]
    try:
        pair = Pair.model_validate(fields)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise UsageError(f"{where} needs `{key}`, as {_WANTED[key]}.") from error
    if sum(map(len, pair.evidence)) > MAX_EVIDENCE:
        raise UsageError(f"{where} has more than {MAX_EVIDENCE:,} characters of evidence.")
    return pair


def _cleaned(value: object) -> object:
    if isinstance(value, list):
        return [clean(item) if isinstance(item, str) else item for item in value]
    return clean(value) if isinstance(value, str) else value


def _cited(text: str) -> Cited:
    """Lines with bars between their cells are read as a table, so that each figure has its row and its column."""
    blocks: list[Block] = []
    for is_table, group in groupby(text.splitlines(), lambda line: CELL_SEPARATOR in line or "-|" in line):
        lines, above = list(group), blocks[-1].text if blocks else ""
        blocks += (is_table and _table(lines, above)) or plain_blocks("\n".join([*lines, "\n"]))
    if not any(block.table for block in blocks):
        return Cited(text)
    document = compose(blocks)
    return Cited(document.text, document=document)


def _table(lines: list[str], above: str) -> list[Block]:
    rows = [re.sub(r"^\s*\|(.*)\|\s*$", r"\1", line).split("|") for line in lines if not _RULE.fullmatch(line)]
    if len(rows) < 2:
        return []
    first = next(at for at, row in enumerate(rows) if len(row) >= len(rows[-1]))
    pieces = [[Piece(cell.strip(), at, at + 1) for at, cell in enumerate(row) if cell.strip()] for row in rows[first:]]
    caption = "\n".join(filter(None, [above, *(cell.strip() for row in rows[:first] for cell in row)]))
    has_text_head = _RULE.fullmatch(lines[1]) and not re.search(r"\d", lines[0])
    return printed_table(pieces, caption, header_rows=1 if has_text_head else None)
